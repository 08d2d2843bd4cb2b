package io.hudisql.spark.clients;

import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.spark.connect.proto.Command;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.Expression;
import org.apache.spark.connect.proto.InterruptRequest;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.SparkConnectServiceGrpc;
import org.apache.spark.connect.proto.SqlCommand;
import org.apache.spark.connect.proto.UserContext;
import org.sparkproject.connect.grpc.Channel;

/** One session over Spark Connect's protocol, making the calls that Spark's own clients make. */
final class ConnectClient implements SqlEngine {
  private static final UserContext USER = UserContext.newBuilder().setUserId("test").build();

  private final SparkConnectServiceGrpc.SparkConnectServiceBlockingStub service;
  private final String session = UUID.randomUUID().toString();

  ConnectClient(Channel channel) {
    service = SparkConnectServiceGrpc.newBlockingStub(channel);
  }

  @Override
  public QueryResult sql(String statement) {
    return sql(statement, Map.of());
  }

  QueryResult sql(String statement, Map<String, String> parameters) {
    return collect(relationOf(statement, parameters));
  }

  /** Runs a command at once. What comes back stands for its result. */
  Relation relationOf(String statement, Map<String, String> parameters) {
    SqlCommand.Builder sql = SqlCommand.newBuilder().setSql(statement);
    parameters.forEach(
        (name, value) ->
            sql.putArgs(name, Expression.Literal.newBuilder().setString(value).build()));
    return run(Command.newBuilder().setSqlCommand(sql)).stream()
        .filter(ExecutePlanResponse::hasSqlCommandResult)
        .findFirst()
        .orElseThrow()
        .getSqlCommandResult()
        .getRelation();
  }

  List<ExecutePlanResponse> run(Command.Builder command) {
    return execute(Plan.newBuilder().setCommand(command));
  }

  QueryResult collect(Relation relation) {
    List<String> columns = new ArrayList<>();
    List<String> rows = new ArrayList<>();
    for (ExecutePlanResponse response : execute(Plan.newBuilder().setRoot(relation))) {
      if (response.hasSchema()) {
        response.getSchema().getStruct().getFieldsList().forEach(f -> columns.add(f.getName()));
      }
      if (response.hasArrowBatch()) {
        read(response.getArrowBatch().getData().newInput(), rows);
      }
    }
    return new QueryResult(columns, rows);
  }

  void interruptAll() {
    service.interrupt(
        InterruptRequest.newBuilder()
            .setSessionId(session)
            .setUserContext(USER)
            .setInterruptType(InterruptRequest.InterruptType.INTERRUPT_TYPE_ALL)
            .build());
  }

  private List<ExecutePlanResponse> execute(Plan.Builder plan) {
    List<ExecutePlanResponse> responses = new ArrayList<>();
    service
        .executePlan(
            ExecutePlanRequest.newBuilder()
                .setSessionId(session)
                .setUserContext(USER)
                .setPlan(plan)
                .build())
        .forEachRemaining(responses::add);
    return responses;
  }

  private static void read(InputStream arrow, List<String> rows) {
    try (RootAllocator memory = new RootAllocator();
        ArrowStreamReader reader = new ArrowStreamReader(arrow, memory)) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      while (reader.loadNextBatch()) {
        IntStream.range(0, batch.getRowCount())
            .mapToObj(
                row ->
                    batch.getFieldVectors().stream()
                        .map(column -> Objects.toString(column.getObject(row), "NULL"))
                        .collect(Collectors.joining("|")))
            .forEach(rows::add);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
