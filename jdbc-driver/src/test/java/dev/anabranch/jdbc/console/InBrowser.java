package dev.anabranch.jdbc.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;

/** Uses the page as a person would, and leaves screenshots in {@code target/screenshots}. */
@Tag("servers")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class InBrowser {
  static final String DOWN = "\uE015";
  static final String SELECT_ALL = "\uE009a\uE000";
  static final String ENTER = "\uE007";

  Browser browser;

  private final List<Console> consoles = new ArrayList<>();

  @BeforeAll
  void start() throws IOException {

    browser = new Browser();
  }

  @AfterEach
  void hadNoErrors() throws IOException {
    List<String> errors = browser.errors();
    consoles.forEach(Console::close);
    consoles.clear();
    assertThat(errors).isEmpty();
  }

  @AfterAll
  void stop() throws IOException {
    browser.close();
  }

  /** Each console has a port of its own, so the browser remembers nothing of another test. */
  String visit(Shop warehouse, String address) throws IOException {
    Console console = new Console(warehouse.readOnly(), 0);
    consoles.add(console);
    browser.open(console.url() + "/" + address);
    return console.url() + "/";
  }

  static String columns(int count, String pattern) {
    return IntStream.rangeClosed(1, count).mapToObj(pattern::formatted).collect(joining(", "));
  }
}
