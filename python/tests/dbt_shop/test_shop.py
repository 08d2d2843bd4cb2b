"""examples/dbt, built by dbt itself: once, again with changed data, and then afresh."""

import json
import shutil
from pathlib import Path

import pyspark
import pytest
from dbt.cli.main import dbtRunner
from pyspark.sql import SparkSession

import hudi_sql
from support import ROOT, Server, as_text

# Order 2 is paid on another day, 4 is paid, 5 is new, and there is a new column.
CHANGED_ORDERS = """\
order_id,customer_id,status,cents,day,updated_at,channel
1,1,paid,1250,2026-03-01,2026-03-01 09:15:00,web
2,2,paid,480,2026-03-03,2026-03-03 10:00:00,app
3,1,paid,3000,2026-03-02,2026-03-02 08:05:00,web
4,2,paid,700,2026-03-02,2026-03-03 11:00:00,web
5,4,new,90,2026-03-03,2026-03-03 12:00:00,app
"""
# Bo moves up, with more points than an INT holds. Cy leaves and Di comes.
CHANGED_CUSTOMERS = """\
customer_id,name,tier,points,city
1,Ada,basic,40,Oslo
2,Bo,plus,5000000000,Rome
4,Di,basic,1,Lima
"""


class Shop:
    def __init__(self, folder, target, query):
        self.folder = Path(shutil.copytree(ROOT / "examples/dbt", folder / "shop"))
        self.target = target
        self.query = query

    def dbt(self, command, succeeds=True):
        places = ["--project-dir", str(self.folder), "--profiles-dir", str(self.folder)]
        outcome = dbtRunner().invoke([*command.split(), "--target", self.target, *places])
        assert outcome.exception is None
        assert outcome.success == succeeds
        return outcome.result

    def build(self, options=""):
        self.dbt(f"build --event-time-start 2026-01-01 --event-time-end 2027-01-01 {options}")

    def edit(self, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new))

    def rows(self, table, columns="*"):
        return self.query(f"SELECT {columns} FROM shop.{table}")

    def operations(self, table):
        return self.query(f"SELECT operation FROM (DESCRIBE HISTORY shop.{table})")


@pytest.fixture(params=["session", "serve"])
def shop(request, tmp_path, monkeypatch):
    if request.param == "session":
        monkeypatch.setenv("HUDI_SQL_JAR", str(hudi_sql.jar_path()))
        yield Shop(
            tmp_path, "session", lambda sql: as_text(SparkSession.active().sql(sql).collect())
        )
        SparkSession.active().stop()
        return
    # Left to itself, the command takes Spark 3.5 from Maven, with Hudi's bundle.
    spark = {} if pyspark.__version__ < "4" else {"SPARK_HOME": pyspark.__path__[0]}
    with Server(ROOT / "bin/hudi-sql", tmp_path, **spark) as server:
        monkeypatch.setenv("HUDI_SQL_PORT", str(server.port))
        yield Shop(tmp_path, "server", server.rows)


def test_shop(shop):
    first_build(shop)
    second_build_with_changed_data(shop)
    docs(shop)
    a_changed_schema_fails_where_asked(shop)
    full_refresh(shop)


def first_build(shop):
    shop.build()

    assert shop.rows("orders", "order_id, status") == ["1|paid", "2|new", "3|paid", "4|new"]
    assert shop.rows("daily_revenue", "day, cents") == ["2026-03-01|1250", "2026-03-02|3000"]
    assert shop.rows("yearly_orders") == ["new|2|2026-01-01", "paid|2|2026-01-01"]
    assert shop.rows("customer_value") == ["Ada|4250"]
    assert shop.rows("orders_by_status") == ["new|2|1180", "paid|2|4250"]


def second_build_with_changed_data(shop):
    (shop.folder / "seeds/raw_orders.csv").write_text(CHANGED_ORDERS)
    (shop.folder / "seeds/raw_customers.csv").write_text(CHANGED_CUSTOMERS)
    shop.edit("models/customers.sql", "cast(points as int) as points", "points, city")

    shop.build()

    assert shop.rows("orders", "order_id, status, day, channel") == [
        "1|paid|2026-03-01|None",
        "2|paid|2026-03-03|app",
        "3|paid|2026-03-02|None",
        "4|paid|2026-03-02|web",
        "5|new|2026-03-03|app",
    ]
    events = shop.rows("order_events")
    assert [event.split("|")[0] for event in events] == list("1223445")
    assert not any("app" in event for event in events)
    assert shop.rows("customers") == [
        "1|Ada|basic|40|Oslo",
        "2|Bo|plus|5000000000|Rome",
        "3|Cy|plus|0|None",
        "4|Di|basic|1|Lima",
    ]
    assert shop.rows("daily_revenue", "day, orders, cents") == [
        "2026-03-01|1|1250",
        "2026-03-02|2|3700",
        "2026-03-03|1|480",
    ]
    assert shop.rows("yearly_orders") == ["new|1|2026-01-01", "paid|4|2026-01-01"]
    assert shop.rows("customer_value") == ["Ada|4250", "Bo|1180"]
    assert shop.rows("orders_by_status") == ["new|1|90", "paid|4|5430"]
    assert shop.operations("orders_by_status") == [
        "CREATE TABLE AS SELECT",
        "REFRESH MATERIALIZED VIEW",
    ]
    assert shop.rows("order_history", "order_id, status, hour(dbt_valid_to)") == [
        "1|paid|None",
        "2|new|10",
        "2|paid|None",
        "3|paid|None",
        "4|new|11",
        "4|paid|None",
        "5|new|None",
    ]
    assert shop.rows("tier_history", "name, tier, until IS NULL") == [
        "Ada|basic|True",
        "Bo|basic|False",
        "Bo|plus|True",
        "Cy|plus|False",
        "Di|basic|True",
    ]


def docs(shop):
    described = shop.query("DESCRIBE EXTENDED shop.orders")
    assert "day|date|The day on which the order was placed" in described
    assert "customer_id|bigint|Who placed it.\nIt's the key of customers.\n" in described
    assert "Comment|One row for each order, as it is now|" in described
    # A run that changes no row and no comment makes no commit.
    history = shop.query("DESCRIBE HISTORY shop.orders")
    shop.dbt("run --select orders")
    assert shop.query("DESCRIBE HISTORY shop.orders") == history

    shop.dbt("docs generate")

    nodes = json.loads((shop.folder / "target/catalog.json").read_text())["nodes"]
    assert len(nodes) == 11
    columns = nodes["model.shop.customers"]["columns"]
    assert [name for name in columns if not name.startswith("_hoodie")] == [
        "customer_id",
        "name",
        "tier",
        "points",
        "city",
    ]
    assert columns["points"]["type"] == "long"


def a_changed_schema_fails_where_asked(shop):
    before = shop.rows("daily_revenue")
    shop.edit("models/daily_revenue.sql", "count(*) as orders", "max(cents) as largest")
    shop.edit("models/orders_by_status.sql", "sum(cents)", "max(cents)")

    outcomes = shop.dbt("run --select daily_revenue orders_by_status", succeeds=False)

    (failure,) = [outcome for outcome in outcomes if outcome.status == "error"]
    assert "out of sync" in failure.message
    assert shop.rows("daily_revenue") == before
    # A materialized view is defined anew instead.
    assert shop.rows("orders_by_status") == ["new|1|90", "paid|4|3000"]


def full_refresh(shop):
    shop.build("--full-refresh --resource-type model")

    assert shop.rows("orders", "channel") == ["app", "app", "web", "web", "web"]
    assert shop.rows("order_events", "order_id, channel") == shop.rows(
        "orders", "order_id, channel"
    )
    assert shop.rows("customers", "name") == ["Ada", "Bo", "Di"]
    assert shop.rows("daily_revenue", "largest") == ["1250", "3000", "480"]
