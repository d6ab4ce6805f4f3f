package bloomline;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** pom.xml runs this on the stock 8.10.0, which has the number of Flink's fork. */
class OtherReleaseCheck {
  @Test
  void eachCallIsRefusedWithBothVersions() {
    final List<Executable> calls = List.of(()
                                               -> new BloomlineFilter("bloomline.auto:10"),
        () -> new BloomlineBudget("bloomline.budget:6"));
    for (final Executable call : calls) {
      final String message = assertThrows(UnsupportedOperationException.class, call).getMessage();
      assertTrue(message.matches(".*10.1.3, 11.8.1.*this is RocksDB 8.10.0 on .*"), message);
    }
  }
}
