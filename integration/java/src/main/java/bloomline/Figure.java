package bloomline;

import java.util.Locale;

/** What a budget reports. native/jni.cc gives the values in this order. */
public enum Figure {
  /** What the filters of all open files take in memory. */
  USED_BYTES,
  /** What they may take. */
  BUDGET_BYTES,
  /** The open table files. */
  FILES,
  /** Those of them whose filter is under the budget. */
  RESIZED_FILES,
  /** Those that stock RocksDB could not filter, as they have a filter of ours. */
  BLOOMLINE_FILES,
  /** About how many recent lookups the figures below rest on. */
  LOOKUPS,
  /** Per lookup, of files that lack the key. */
  WASTED_READS,
  /** The part of that in files whose filter is stock, missing or not loaded. */
  EARLIER_WASTED_READS,
  /** The wasted reads with twice the filters' memory. */
  WASTED_READS_IN_TWICE,
  /** And with half. */
  WASTED_READS_IN_HALF,
  /** Per lookup, of filters that were read before. */
  RELOADS,
  /** Per lookup, in those reloads. */
  RELOADED_BYTES,
  /** What seek filters take of the block cache, beside the used bytes. */
  SEEK_FILTER_BYTES,
  /** About how many recent seeks the figures below rest on. */
  SEEKS,
  /** Per seek, of files that gave the scan no row. */
  WASTED_SEEK_READS,
  /** The same with twice the seek filters' memory. */
  WASTED_SEEK_READS_IN_TWICE,
  /** Per seek, of files that a seek filter has spared. */
  SAVED_SEEK_READS;

  /**
   * Its name as a metric.
   *
   * @return such as {@code used-bytes}
   */
  public String metricName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The count that this figure is an average over, or null if it is a total. */
  Figure averagedOver() {
    if (compareTo(SEEKS) > 0) {
      return SEEKS;
    }
    return compareTo(LOOKUPS) > 0 && compareTo(SEEK_FILTER_BYTES) < 0 ? LOOKUPS : null;
  }
}
