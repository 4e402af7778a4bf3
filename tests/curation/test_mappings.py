"""Application mappings, the pool and asset mappings."""

import pytest

from headwater import lineage
from headwater.curation import pool
from headwater.curation.applications import map_applications, unmap_applications
from headwater.curation.nodes import change_node
from headwater.model import HeadwaterError, Kind, Method
from headwater.store import DuplicateError, Snapshot
from tests.support.curating import SCHEMA

COPY = "CREATE TABLE copied AS SELECT * FROM people;"
ACROSS = {"people.id > etl:copied.id", "people.name > etl:copied.name"}


def into_etl(project):
    return {arrow for arrow in project.arrows() if "etl:" in arrow}


def map_etl(project, target="dw", method=Method.SQL):
    return map_applications(project.store, "ada", "etl", method, target)


def test_a_mapping_resolves_what_is_stored_and_deleting_it_takes_that_back(project):
    project.scan("etl", copy=COPY)
    apart, people = into_etl(project), project.id("dw:people")
    assert apart == {"etl:people > etl:copied"}
    mapping = map_etl(project)
    assert into_etl(project) == ACROSS
    assert project.id("people") == people
    assert project.read(Snapshot.problems) == []

    unmap_applications(project.store, "ada", mapping.id)
    assert into_etl(project) == apart
    project.store.undo(project.revision, "ada")
    assert into_etl(project) == ACROSS


def test_later_scans_of_either_side_follow_the_mapping(project):
    project.scan("etl", nothing="CREATE TABLE t (a int);")
    map_etl(project)
    project.scan("etl", copy=COPY)
    assert into_etl(project) == ACROSS
    project.scan("dw", schema=SCHEMA.replace("name text", "age int"))
    assert into_etl(project) == {"people.id > etl:copied.id", "people.age > etl:copied.age"}
    assert project.scan("etl").revision is None


def test_a_name_that_is_defined_in_the_first_application_stays_there(project):
    project.scan("etl", copy=COPY)
    map_etl(project)
    project.scan("etl", own="CREATE TABLE people (badge int);")
    assert into_etl(project) == {"etl:people.badge > etl:copied.badge"}
    project.scan("etl", own="")
    assert into_etl(project) == ACROSS


def test_two_possible_targets_are_a_problem(project):
    project.scan("etl", copy=COPY)
    project.scan("crm", schema="CREATE TABLE people (email text);")
    map_etl(project)
    map_etl(project, "crm")
    assert into_etl(project) == {"etl:people > etl:copied"}
    assert [p.message for p in project.read(lambda s: s.problems(code="ambiguous-object"))] == [
        "public.people could be any of crm:public.people, dw:public.people"
    ]


def test_a_mapping_is_for_one_method_and_unique_on_all_five(project):
    project.scan("etl", copy=COPY)
    map_etl(project, method=Method.DBT)
    assert into_etl(project) == {"etl:people > etl:copied"}
    map_etl(project)
    with pytest.raises(DuplicateError):
        map_etl(project)
    with pytest.raises(HeadwaterError, match="itself"):
        map_etl(project, "etl")
    map_applications(project.store, "ada", "dw", Method.SQL, "etl")
    project.scan("dw", back="CREATE VIEW back AS SELECT * FROM copied;")
    assert into_etl(project) == ACROSS | {"etl:copied.id > back.id", "etl:copied.name > back.name"}


def test_a_mapping_is_a_flow_and_goes_with_either_asset(project):
    store = project.store
    tag, total = pool.add_tag(store, "ada", ' Board "pack" v1.2 '), project.id("report.total")
    assert tag.name == 'Board "pack" v1.2'
    with pytest.raises(HeadwaterError, match="not in the pool"):
        pool.map_assets(store, "ada", total, tag.id)
    pool.promote(store, "ada", total)
    pool.map_assets(store, "ada", total, tag.id)
    with pytest.raises(DuplicateError):
        pool.map_assets(store, "ada", total, tag.id)
    assert pool.rename_tag(store, "ada", tag.id, "Pack").id == tag.id
    start = project.asset("orders.amount")
    assert "Pack" in {node.asset.name for node in project.read(lambda s: lineage.impact(s, start)).nodes}

    pool.remove_from_pool(store, "ada", total)
    assert (project.read(pool.asset_mappings), project.id("report.total")) == ([], total)
    assert [asset.name for asset in project.read(pool.pooled)] == ["Pack"]
    pool.remove_from_pool(store, "ada", tag.id)
    assert not project.read(lambda s: s.asset(tag.id)).active


def test_a_tag_that_became_a_report_stays_in_the_catalog_when_it_leaves_the_pool(project):
    tag = pool.add_tag(project.store, "ada", "Weekly")
    pool.promote(project.store, "ada", project.id("people"))
    pool.map_assets(project.store, "ada", project.id("people"), tag.id)
    change_node(project.store, "ada", tag.id, kind=Kind.REPORT)
    project.sheet("orders|table|Weekly|report|derived_from|")
    pool.remove_from_pool(project.store, "ada", tag.id)
    assert [asset.name for asset in project.read(pool.pooled)] == ["people"]
    assert {arrow for arrow in project.arrows() if "Weekly" in arrow} == {"orders > default:Weekly"}
    assert (project.id("Weekly"), project.asset("Weekly").manual) == (tag.id, True)
