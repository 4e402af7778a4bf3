"""Column lineage as PostgreSQL's own binder resolved it, in the form of a corpus's `truth.json`.

Each set holds (object, column) pairs one hop up:

- `must`, for an output column: the columns whose values flow into it.
- `may`: those, and the ones that only steer that expression (CASE conditions, window keys, the rest of a
  subquery, the right side of EXCEPT, the other side of USING).
- `used`, for a view: every column that it refers to, which is what PostgreSQL would refuse to drop.
"""

from tests.sql.referee.node_tree import read_tree
from tests.sql.referee.slots import Scope, Slot, reach, reads, stored

MAJOR_VERSION = 15

# 16384 is the first oid that is not built in.
COLUMNS = """
    SELECT c.oid::int8, attnum, nspname || '.' || relname, attname
    FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
    WHERE c.oid >= 16384 AND attnum > 0 AND NOT attisdropped"""
VIEWS = """
    SELECT ev_class::int8, relnatts, ev_action::text, ARRAY(
        SELECT ARRAY[refobjid::int8, refobjsubid] FROM pg_depend
        WHERE objid = r.oid AND classid = 'pg_rewrite'::regclass AND refobjsubid <> 0)
    FROM pg_rewrite r JOIN pg_class c ON c.oid = ev_class
    WHERE rulename = '_RETURN' AND ev_class >= 16384"""


def read_truth(connection):
    names = {(oid, number): name for oid, number, *name in connection.execute(COLUMNS)}

    def named(keys):
        return sorted(names[key] for key in keys)

    truth = {}
    for oid, width, tree, depends in connection.execute(VIEWS):
        view, top = names[oid, 1][0], Scope(read_tree(tree)[0])
        used = stored(slot for slot, _ in reads(list(top.query.values()), top, False))
        assert used == set(map(tuple, depends)), f"the referee and pg_depend differ on {view}"
        columns = {
            names[oid, number][1]: {
                "must": named(stored(reach(Slot(top, 0, number), steering_too=False))),
                "may": named(stored(reach(Slot(top, 0, number), steering_too=True))),
            }
            for number in range(1, width + 1)
        }
        truth[view] = {"columns": columns, "used": named(used)}
    return truth
