package io.hudisql.scalauser

import io.hudisql.HudiSqlExtension
import java.nio.file.{Files, Paths}
import org.apache.spark.SparkThrowable
import org.apache.spark.sql.{AnalysisException, SparkSession}
import org.scalatest.BeforeAndAfterAll
import org.scalatest.funsuite.AnyFunSuite
import org.scalatest.matchers.should.Matchers

final case class Order(id: Long, status: String, note: Option[String])

/** The extension as a Scala program meets it. */
class ScalaUserSuite extends AnyFunSuite with Matchers with BeforeAndAfterAll {
  private lazy val spark: SparkSession = SparkSession
    .builder()
    .master("local[2]")
    .config("spark.ui.enabled", false)
    .config("spark.sql.shuffle.partitions", 2L)
    .config("spark.sql.warehouse.dir", Files.createTempDirectory(Paths.get("target"), "scala").toString)
    .withExtensions(new HudiSqlExtension)
    .getOrCreate()

  import spark.implicits._

  override def afterAll(): Unit = spark.stop()

  private def create(table: String, orders: Order*): Unit =
    orders.toDS().writeTo(table).using("hudi").tableProperty("primaryKey", "id").create()

  private def ordersIn(table: String): Seq[Order] =
    spark.table(table).as[Order].collect().sortBy(_.id).toSeq

  test("a Dataset is merged into a table, and the counts come back") {
    create("merged", Order(1, "new", None), Order(2, "new", Some("gift")))
    val changes = Seq(Order(2, "paid", None), Order(3, "new", Some("call")))
    changes.toDS().createOrReplaceTempView("changes")

    val counts = spark.sql("""
      MERGE INTO merged t USING changes s ON t.id = s.id
      WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *""")

    counts.select("num_updated_rows", "num_inserted_rows").as[(Long, Long)].head() shouldBe ((1, 1))
    ordersIn("merged") shouldBe Order(1, "new", None) +: changes
  }

  test("parameters and a closure take part in statements") {
    create("changed", Order(1, "new", None), Order(2, "new", None))
    val before = spark.sql("DESCRIBE HISTORY changed").head().getString(0)
    spark.udf.register("shout", (text: String) => s"$text!")

    spark.sql("UPDATE changed SET note = shout(:note) WHERE id = :id", Map("note" -> "it's", "id" -> 1))
    spark.sql("DELETE FROM changed WHERE id = ?", Array(2))

    ordersIn("changed") shouldBe Seq(Order(1, "new", Some("it's!")))
    for (option <- Seq("versionAsOf", "timestampAsOf")) {
      spark.read.option(option, before).table("changed").where($"note".isNull).count() shouldBe 2
    }
  }

  test("errors carry their class and SQLSTATE") {
    create("guarded", Order(1, "new", None))

    val duplicate = intercept[SparkThrowable] {
      Seq(Order(1, "again", None)).toDS().writeTo("guarded").append()
    }
    val unknown = intercept[AnalysisException] {
      spark.sql("CALL no_such_procedure()")
    }

    (duplicate.getErrorClass, duplicate.getSqlState) shouldBe (("HUDI_DUPLICATE_KEY", "23505"))
    unknown.getErrorClass shouldBe "HUDI_PROCEDURE_NOT_FOUND"
    ordersIn("guarded") shouldBe Seq(Order(1, "new", None))
  }
}
