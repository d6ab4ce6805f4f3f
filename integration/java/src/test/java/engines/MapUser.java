package engines;

import java.time.Duration;
import java.util.Iterator;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * An operator that makes Flink use each of its iterators, as each event's number decides. All that
 * it sees goes into the digest of {@link Meter#current}.
 */
final class MapUser extends AbstractStreamOperator<Long>
    implements OneInputStreamOperator<Long, Long>, Triggerable<Object, VoidNamespace> {
  private static final long serialVersionUID = 1L;

  /** Flink seeks again after this many entries. */
  private static final int ENTRIES_PER_SEEK = 128;

  private final boolean hasTtl;
  private transient MapStateDescriptor<Integer, Long> plain;
  private transient MapStateDescriptor<Integer, Long> windowed;
  private transient InternalTimerService<VoidNamespace> timers;
  private transient long digest;

  /** A restore that turns the time to live on makes Flink migrate the map. */
  MapUser(boolean hasTtl) {
    super();
    this.hasTtl = hasTtl;
  }

  @Override
  public void open() throws Exception {
    super.open();
    plain = new MapStateDescriptor<>("plain", Types.INT, Types.LONG);
    if (hasTtl) {
      plain.enableTimeToLive(StateTtlConfig.newBuilder(Duration.ofDays(1)).build());
    }
    windowed = new MapStateDescriptor<>("windowed", Types.INT, Types.LONG);
    timers = getInternalTimerService("timers", VoidNamespaceSerializer.INSTANCE, this);
  }

  @Override
  public void processElement(StreamRecord<Long> element) throws Exception {
    final long event = element.getValue();
    final SplittableRandom random = new SplittableRandom(~event);
    final MapState<Integer, Long> map = random.nextInt(4) > 0
        ? getPartitionedState(plain)
        : getPartitionedState((long) random.nextInt(2), LongSerializer.INSTANCE, windowed);
    digest = event;
    see(map.isEmpty() ? 1 : 0);
    change(map, random.nextInt(8), event);
    walk(map, entry -> false);

    timers.registerEventTimeTimer(VoidNamespace.INSTANCE, event + 1 + random.nextInt(2000));
    if (random.nextInt(200) == 0) {
      try (Stream<Object> keys = getKeyedStateBackend().getKeys("plain", VoidNamespace.INSTANCE)) {
        see(keys.mapToLong(Object::hashCode).sum());
      }
    }
    processWatermark(new Watermark(event));
    Meter.current.digest.addAndGet(digest);
    Meter.current.rows.incrementAndGet();
  }

  private void change(MapState<Integer, Long> map, int choice, long event) throws Exception {
    switch (choice) {
      case 0:
        fill(map, 3 * ENTRIES_PER_SEEK, event);
        break;
      case 1:
        walk(map, entry -> entry.getKey() % 3 == 1); // The last entry of the first seek goes too.
        break;
      case 2:
        for (final Integer key : map.keys()) {
          map.remove(key);
        }
        break;
      case 3:
        map.clear();
        break;
      case 4:
        clearBetweenSeeks(map, event);
        break;
      default:
        fill(map, 2, event);
        break;
    }
  }

  /** Flink's own backend survives this only if a later key has state, so the last keys skip it. */
  private void clearBetweenSeeks(MapState<Integer, Long> map, long event) throws Exception {
    final var backend = (AbstractKeyedStateBackend<?>) getKeyedStateBackend();
    if (event < 1000
        || backend.getCurrentKeyGroupIndex() + 24 > backend.getKeyGroupRange().getEndKeyGroup()) {
      return;
    }
    fill(map, ENTRIES_PER_SEEK + 1, event);
    int seen = 0;
    for (final Long value : map.values()) {
      see(value);
      if (++seen == ENTRIES_PER_SEEK) {
        map.clear();
      }
    }
  }

  private static void fill(MapState<Integer, Long> map, int entries, long event) throws Exception {
    for (int key = 0; key < entries; ++key) {
      map.put(key, event);
    }
  }

  private void walk(MapState<Integer, Long> map, Predicate<Map.Entry<Integer, Long>> isRemoved)
      throws Exception {
    final Iterator<Map.Entry<Integer, Long>> entries = map.iterator();
    while (entries.hasNext()) {
      final Map.Entry<Integer, Long> entry = entries.next();
      see(entry.getKey() + 1000 * entry.getValue());
      if (isRemoved.test(entry)) {
        entries.remove();
      }
    }
  }

  private void see(long value) {
    digest = digest * 1_000_003 + value;
  }

  /** Timers of one time fire in any order, so this only adds. */
  @Override
  public void onEventTime(InternalTimer<Object, VoidNamespace> timer) {
    digest += timer.getTimestamp() * timer.getKey().hashCode();
  }

  @Override
  public void onProcessingTime(InternalTimer<Object, VoidNamespace> timer) {
    throw new IllegalStateException("none was set");
  }
}
