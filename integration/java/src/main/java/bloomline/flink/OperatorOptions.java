package bloomline.flink;

import bloomline.KeyLayout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.state.rocksdb.RocksDBNativeMetricOptions;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.WriteOptions;

/**
 * The options of one operator's database: the user's, then the budget, then a prefix extractor.
 *
 * <p>Flink does not say which column family it asks for, so all get the extractor. But it hides
 * rows only from a seek whose ReadOptions allow that. These are all of Flink's iterators, from 2.0
 * to 2.3:
 *
 * <pre>
 * Iterator                 ReadOptions         Starts at            Filtered
 * a map's, isEmpty, clear  the keyed backend's key and namespace    outside windows
 * a map's, after 128 rows  the keyed backend's the last row's key   no: not an exact prefix
 * getKeys, migration       the keyed backend's the first row        no: no target
 * the timers'              their own, from us  a timer, or a group  no: total order
 * a savepoint's            RocksDB's default   the first row        no: no target
 * rescaling's              RocksDB's default   a key group          no: shorter than a prefix
 * </pre>
 */
final class OperatorOptions implements RocksDBOptionsFactory {
  private static final long serialVersionUID = 1L;

  private final transient List<RocksDBOptionsFactory> factories = new ArrayList<>();
  private final transient KeyLayout layout;
  private boolean hasPrefixes;

  /** `users` and `layout` may be null. */
  OperatorOptions(RocksDBOptionsFactory users, BloomlineOptionsFactory budget, KeyLayout layout) {
    if (users != null) {
      factories.add(users);
    }
    if (!(users instanceof BloomlineOptionsFactory)) {
      factories.add(budget);
    }
    this.layout = layout;
  }

  /** Call it for the keyed backend's ReadOptions alone. False if there is no extractor of ours. */
  boolean filterSeeksOf(ReadOptions options) {
    if (hasPrefixes) {
      options.setTotalOrderSeek(false);
    }
    return hasPrefixes;
  }

  @Override
  public DBOptions createDBOptions(DBOptions current, Collection<AutoCloseable> handles) {
    DBOptions options = current;
    for (final RocksDBOptionsFactory factory : factories) {
      options = factory.createDBOptions(options, handles);
    }
    return options;
  }

  @Override
  public ColumnFamilyOptions createColumnOptions(
      ColumnFamilyOptions current, Collection<AutoCloseable> handles) {
    ColumnFamilyOptions options = current;
    for (final RocksDBOptionsFactory factory : factories) {
      options = factory.createColumnOptions(options, handles);
    }
    hasPrefixes |= layout != null && layout.apply(options);
    return options;
  }

  /** Flink calls this once its database is open, so `hasPrefixes` is known. */
  @Override
  public ReadOptions createReadOptions(ReadOptions current, Collection<AutoCloseable> handles) {
    final ReadOptions users = factories.get(0).createReadOptions(current, handles);
    if (!hasPrefixes) {
      return users;
    }
    // A copy, as the user's factory may give one object to the timers and the keyed backend.
    final ReadOptions options = new ReadOptions(users);
    handles.add(options);
    return options.setTotalOrderSeek(true).setPrefixSameAsStart(false);
  }

  @Override
  public WriteOptions createWriteOptions(WriteOptions current, Collection<AutoCloseable> handles) {
    return factories.get(0).createWriteOptions(current, handles);
  }

  @Override
  public RocksDBNativeMetricOptions createNativeMetricsOptions(RocksDBNativeMetricOptions current) {
    return factories.get(0).createNativeMetricsOptions(current);
  }
}
