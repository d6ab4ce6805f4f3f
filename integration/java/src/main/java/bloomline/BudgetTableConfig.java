package bloomline;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.rocksdb.BlockBasedTableConfig;

/**
 * Table options whose every factory is under a budget. Flink takes the table options back from a
 * column family, sets its shared cache, and makes the factory again.
 */
final class BudgetTableConfig extends BlockBasedTableConfig {
  private final BloomlineBudget budget;

  /** BlockBasedTableConfig has no copy constructor, and its fields differ between releases. */
  BudgetTableConfig(BloomlineBudget budget, BlockBasedTableConfig original) {
    this.budget = budget;
    for (final Field field : BlockBasedTableConfig.class.getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers())) {
        field.setAccessible(true);
        try {
          field.set(this, field.get(original));
        } catch (IllegalAccessException error) {
          throw new IllegalStateException("cannot copy " + field, error);
        }
      }
    }
  }

  @Override
  protected long newTableFactoryHandle() {
    try {
      return Native.wrapTableFactory(budget.handle(), super.newTableFactoryHandle());
    } finally {
      Reference.reachabilityFence(budget);
    }
  }
}
