package bloomline;

import java.io.Serializable;
import org.rocksdb.ColumnFamilyOptions;

/**
 * How Flink writes the start of each key in one operator's state. It is public only for the classes
 * that serve Flink. native/flink_prefixes.h has the formats.
 */
public final class KeyLayout implements Serializable {
  /** The format of a string. */
  public static final int STRING = -1;

  /** The format of a row of Flink SQL. */
  public static final int ROW = -2;

  private static final long serialVersionUID = 1L;

  private final int keyGroupBytes;
  private final int keyFormat;

  /**
   * Describes a layout.
   *
   * @param keyGroupBytes 1 or 2
   * @param keyFormat {@link #STRING}, {@link #ROW}, or the length of each key
   */
  public KeyLayout(int keyGroupBytes, int keyFormat) {
    this.keyGroupBytes = keyGroupBytes;
    this.keyFormat = keyFormat;
  }

  /**
   * Sets a prefix extractor for this layout, unless the options would make that unsafe.
   *
   * @param options of a column family that is under a budget
   * @return whether it was set
   */
  public boolean apply(ColumnFamilyOptions options) {
    Native.requireOpen(options, "options");
    return Native.useFlinkPrefixes(options.getNativeHandle(), keyGroupBytes, keyFormat);
  }
}
