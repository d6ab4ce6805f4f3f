package bloomline;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The budgets of an engine's open state stores, for its metrics. It is public only for the classes
 * that serve Flink and Kafka Streams.
 */
public final class StoreBudgets {
  /** The setting that holds the spec, in either engine's configuration. */
  public static final String SPEC_KEY = "bloomline.spec";

  private static final List<Lease> LEASES = new ArrayList<>();

  private static Map<Figure, Double> figures;
  private static long figuresTime;

  private StoreBudgets() {}

  /** One store's use of the shared budget of a spec. */
  public static final class Lease implements AutoCloseable {
    private final String spec;
    private final BloomlineBudget budget;

    private Lease(String spec) {
      this.spec = spec;
      budget = BloomlineBudget.shared(spec);
    }

    /**
     * What it is a lease of.
     *
     * @return the budget
     */
    public BloomlineBudget budget() {
      return budget;
    }

    @Override
    public void close() {
      synchronized (LEASES) {
        LEASES.remove(this);
      }
    }
  }

  /**
   * Counts a budget in the figures, until the result is closed.
   *
   * @param spec the budget's
   * @return the lease
   */
  public static Lease lease(String spec) {
    final Lease lease = new Lease(spec);
    synchronized (LEASES) {
      LEASES.add(lease);
    }
    return lease;
  }

  /**
   * One figure, over all those budgets. A report visits every file, so it is made at most once a
   * second.
   *
   * @param figure which
   * @return its value
   */
  public static synchronized double read(Figure figure) {
    if (figures == null || System.nanoTime() - figuresTime > TimeUnit.SECONDS.toNanos(1)) {
      figures = addReports();
      figuresTime = System.nanoTime();
    }
    return figures.getOrDefault(figure, 0.0);
  }

  private static Map<Figure, Double> addReports() {
    final Map<String, BloomlineBudget> bySpec = new HashMap<>();
    synchronized (LEASES) {
      LEASES.forEach(lease -> bySpec.put(lease.spec, lease.budget));
    }
    final Map<Figure, Double> sums = new EnumMap<>(Figure.class);
    for (final BloomlineBudget budget : bySpec.values()) {
      final Map<Figure, Double> report = budget.report();
      for (final Figure figure : Figure.values()) {
        final double weight = report.getOrDefault(figure.averagedOver(), 1.0);
        sums.merge(figure, weight * report.get(figure), Double::sum);
      }
    }
    sums.replaceAll(
        (figure, sum) -> sum / Math.max(sums.getOrDefault(figure.averagedOver(), 1.0), 1));
    return sums;
  }
}
