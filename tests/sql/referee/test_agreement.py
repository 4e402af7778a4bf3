from headwater.model import ColumnName, Effect, End, Findings, ObjectName, Reference, RelationType
from tests.sql.referee.agreement import disagreements


def pairs(columns):
    return [["public.t", column] for column in columns]


# CREATE VIEW v AS SELECT CASE WHEN b > 0 THEN a END AS x FROM t WHERE c > 0
TRUTH = {"public.v": {"columns": {"x": {"must": pairs("a"), "may": pairs("ab")}}, "used": pairs("abc")}}


def flow(source, target, effect):
    def end(name, column):
        return End(ObjectName.of(name, "public"), column and ColumnName(column, column))

    return Reference(end("t", source), end("v", target), RelationType.DERIVED_FROM, effect, None)


VALUE = flow("a", "x", Effect.DIRECT)
CONDITION = flow("b", "x", Effect.INDIRECT)
FILTER = flow("c", None, Effect.INDIRECT)


def faults(*references):
    return disagreements(TRUTH, [Findings(references=list(references))]).get("public.v", [])


def test_a_right_answer_has_no_faults():
    assert faults(VALUE, CONDITION, FILTER) == []


def test_a_value_reported_as_indirect_is_a_fault():
    assert faults(flow("a", "x", Effect.INDIRECT), CONDITION, FILTER) == ["x: no direct flow from public.t.a"]


def test_a_filter_aimed_at_a_column_is_a_fault():
    assert faults(VALUE, CONDITION, flow("c", "x", Effect.INDIRECT)) == ["x: wrong source public.t.c"]


def test_missed_and_invented_uses_are_faults():
    assert faults(VALUE, CONDITION, flow("d", "y", Effect.DIRECT)) == [
        "y: no such column",
        "use of public.t.c is missed",
        "public.t.d is not used",
    ]
