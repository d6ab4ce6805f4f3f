import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Checks the classic filter against Guava, both ways. The argument is filter_guava_peer. */
public class GuavaCheck {
  private static final Funnel<CharSequence> FUNNEL = Funnels.stringFunnel(UTF_8);
  private static String peer;

  public static void main(String[] args) throws Exception {
    peer = args[0];
    for (int capacity : new int[] {0, 1, 2, 100, 1024, 20000}) {
      for (double rate : new double[] {0.5, 0.2, 0.03, 0.01, 1e-4, 1e-9}) {
        check(capacity, rate);
      }
    }
  }

  private static void check(int capacity, double rate) throws Exception {
    System.out.println("capacity " + capacity + ", rate " + rate);
    List<String> added = keys(capacity);
    List<String> probed = keys(capacity + 500);
    byte[] empty = bytes(BloomFilter.create(FUNNEL, capacity, rate));

    byte[] ours = run("create", added, null, "" + capacity, "" + rate);
    require(Arrays.equals(ours, bytes(filled(empty, added))), "both sides build the same bytes");
    BloomFilter<CharSequence> read = filled(ours, List.of());
    require(added.stream().allMatch(read::mightContain), "Guava finds our keys");

    // Guava no longer creates filters of strategy 0, but it reads and fills them.
    for (byte strategy = 0; strategy <= 1; strategy++) {
      empty[0] = strategy;
      BloomFilter<CharSequence> theirs = filled(empty, added);
      require(Arrays.equals(run("add", added, empty), bytes(theirs)), "adds set the same bits");
      StringBuilder answers = new StringBuilder();
      probed.forEach(key -> answers.append(theirs.mightContain(key) ? '1' : '0'));
      String ourAnswers = new String(run("query", probed, bytes(theirs)), UTF_8);
      require(ourAnswers.contentEquals(answers), "both sides give the same answers");
    }
  }

  /** The empty key, then keys of every tail length, many ending in bytes above 0x80. */
  private static List<String> keys(int count) {
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      keys.add(i == 0 ? "" : i + "x".repeat(i % 37) + "\u00e9\u20ac".repeat(i % 3));
    }
    return keys;
  }

  private static BloomFilter<CharSequence> filled(byte[] form, List<String> keys) throws Exception {
    BloomFilter<CharSequence> filter = BloomFilter.readFrom(new ByteArrayInputStream(form), FUNNEL);
    keys.forEach(filter::put);
    return filter;
  }

  private static byte[] bytes(BloomFilter<CharSequence> filter) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    filter.writeTo(out);
    return out.toByteArray();
  }

  private static byte[] run(String verb, List<String> keys, byte[] filter, String... more)
      throws Exception {
    Path keyFile = Files.write(Files.createTempFile("bloomline", ".keys"), keys, UTF_8);
    Path filterFile = Files.createTempFile("bloomline", ".guava");
    try {
      List<String> command = new ArrayList<>(List.of(peer, verb, keyFile.toString()));
      if (filter != null) {
        command.add(Files.write(filterFile, filter).toString());
      }
      command.addAll(List.of(more));
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      byte[] output = process.getInputStream().readAllBytes();
      require(process.waitFor() == 0, verb + " succeeds");
      return output;
    } finally {
      Files.delete(keyFile);
      Files.delete(filterFile);
    }
  }

  private static void require(boolean holds, String claim) {
    if (!holds) {
      throw new AssertionError("not so: " + claim);
    }
  }
}
