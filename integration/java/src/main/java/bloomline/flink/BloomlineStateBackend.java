package bloomline.flink;

import bloomline.KeyLayout;
import java.io.IOException;
import java.util.Set;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.CompositeKeySerializationUtils;
import org.apache.flink.runtime.state.StateBackendFactory;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.state.rocksdb.RocksDBKeyedStateBackend;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.slf4j.LoggerFactory;

/**
 * Flink's RocksDB backend under a budget, in which a map's seek skips the files that lack its key.
 * Name it in {@code state.backend.type}. It takes all of that backend's settings, and your options
 * factory, and either backend restores the other's checkpoints.
 */
public final class BloomlineStateBackend
    extends EmbeddedRocksDBStateBackend implements StateBackendFactory<BloomlineStateBackend> {
  private static final long serialVersionUID = 1L;

  /** By name, as a DataStream job may run without Flink's table classes. */
  private static final Set<String> ROW_SERIALIZERS =
      Set.of("org.apache.flink.table.runtime.typeutils.RowDataSerializer",
          "org.apache.flink.table.runtime.typeutils.BinaryRowDataSerializer");

  private final BloomlineOptionsFactory budget = new BloomlineOptionsFactory();

  /** Flink calls this, and then {@link #createFromConfig}. */
  public BloomlineStateBackend() {
    super();
  }

  private BloomlineStateBackend(
      BloomlineStateBackend original, ReadableConfig config, ClassLoader classLoader) {
    super(original, config, classLoader);
    budget.configure(config);
  }

  @Override
  public BloomlineStateBackend createFromConfig(ReadableConfig config, ClassLoader classLoader) {
    return configure(config, classLoader);
  }

  @Override
  public BloomlineStateBackend configure(ReadableConfig config, ClassLoader classLoader) {
    return new BloomlineStateBackend(this, config, classLoader);
  }

  @Override
  public synchronized<K> AbstractKeyedStateBackend<K> createKeyedStateBackend(
      KeyedStateBackendParameters<K> parameters) throws IOException {
    final RocksDBOptionsFactory users = getRocksDBOptions();
    final OperatorOptions options = new OperatorOptions(users, budget, layoutOf(parameters));
    // The keyed backend keeps the factory that is set while it is made.
    setRocksDBOptions(options);
    try {
      final var backend = (RocksDBKeyedStateBackend<K>) super.createKeyedStateBackend(parameters);
      final boolean isFiltered = options.filterSeeksOf(backend.getReadOptions());
      LoggerFactory.getLogger(BloomlineStateBackend.class)
          .info("Bloomline {} the map seeks of {} by key, whose serializer is {}",
              isFiltered ? "filters" : "cannot filter", parameters.getOperatorIdentifier(),
              parameters.getKeySerializer().getClass().getName());
      return backend;
    } finally {
      setRocksDBOptions(users);
    }
  }

  /** Null for a serializer whose format is unknown. */
  private static KeyLayout layoutOf(KeyedStateBackendParameters<?> parameters) {
    final int keyGroupBytes = CompositeKeySerializationUtils.computeRequiredBytesInKeyGroupPrefix(
        parameters.getNumberOfKeyGroups());
    final TypeSerializer<?> keys = parameters.getKeySerializer();
    if (keys instanceof StringSerializer) {
      return new KeyLayout(keyGroupBytes, KeyLayout.STRING);
    }
    if (ROW_SERIALIZERS.contains(keys.getClass().getName())) {
      return new KeyLayout(keyGroupBytes, KeyLayout.ROW);
    }
    return keys.getLength() > 0 ? new KeyLayout(keyGroupBytes, keys.getLength()) : null;
  }
}
