package dev.anabranch.sqllogic.application;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongFunction;

/**
 * What all parts of the benchmark are given.
 *
 * @param folder is removed when the part ends
 * @param engines Anabranch is the first
 * @param seconds for how long one engine is timed at one kind of work
 */
record Setup(Path folder, List<Engine> engines, int rows, double seconds) {
  List<String> titles() {
    return engines.stream().map(engine -> engine.title).toList();
  }

  Path csv(String header, int lines, LongFunction<String> line) throws IOException {
    Path file = Files.createTempFile(folder, "rows", ".csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(header + "\n");
      for (long row = 0; row < lines; row++) {
        out.write(line.apply(row) + "\n");
      }
    }
    return file;
  }
}
