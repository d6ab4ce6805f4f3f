package engines;

import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** Queries for Flink's SQL planner, on {@link Orders}. */
enum Sql {
  JOIN("SELECT o.id, e.number, o.body, e.body FROM orders o JOIN orders e ON o.id = e.id"
      + " WHERE o.is_new AND NOT e.is_new"),
  TOP_N(
      "SELECT id, number, body FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY amount DESC)"
      + " AS place FROM orders) WHERE place <= 3");

  /** A last order and its event have this key. Its result shows that all rows have passed. */
  private static final String END = "end";

  private final String text;

  Sql(String text) {
    this.text = text;
  }

  private static final class Rows implements FlatMapFunction<Long, Row> {
    private static final long serialVersionUID = 1L;

    private final long end;

    Rows(long end) {
      this.end = end;
    }

    @Override
    public void flatMap(Long index, Collector<Row> out) throws InterruptedException {
      if (index >= end + 2) {
        Thread.sleep(10);
        return;
      }
      out.collect(Row.of(index < end ? Orders.keyAt(index) : END, index, Orders.isNew(index),
          Long.hashCode(index * 0x9E3779B97F4A7C15L), Orders.textAt(index)));
    }
  }

  /** It is chained to the query's operator, and so runs on the thread that reads the state. */
  private static final class Results extends RichMapFunction<Row, Boolean> {
    private static final long serialVersionUID = 1L;

    private final long rows;
    private transient Meter.Task meter;
    private long digest;
    private boolean hasEnded;

    Results(long rows) {
      this.rows = rows;
    }

    @Override
    public void open(OpenContext context) {
      meter = new Meter.Task();
    }

    @Override
    public Boolean map(Row row) {
      if (!END.equals(row.getField(0))) {
        digest += (long) row.getField(0).hashCode() * row.getField(row.getArity() - 1).hashCode()
            + row.getKind().ordinal();
        meter.advanceTo(row.<Long>getFieldAs(1));
      } else if (!hasEnded) {
        hasEnded = true;
        meter.finish(rows, digest);
      }
      return true;
    }
  }

  void addTo(StreamExecutionEnvironment env, long rows) {
    final StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    tables.createTemporaryView("orders",
        env.fromSequence(0, Long.MAX_VALUE)
            .flatMap(new Rows(rows),
                Types.ROW_NAMED(new String[] {"id", "number", "is_new", "amount", "body"},
                    Types.STRING, Types.LONG, Types.BOOLEAN, Types.INT, Types.STRING)));
    tables.toChangelogStream(tables.sqlQuery(text))
        .map(new Results(rows))
        .sinkTo(new DiscardingSink<>());
  }
}
