package dev.anabranch.sqllogic.frameworks.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.jdbc.spring.AutoConfigureAnabranch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.test.annotation.Commit;

/** The context's start makes the table, and the class saves one book. Every test commits. */
@Tag("servers")
@DataJpaTest(showSql = false)
@AutoConfigureAnabranch
@Commit
class JpaSliceIT {
  @Autowired Books books;

  @BeforeAll
  static void saveOne(@Autowired Books books) {
    books.save(new Book("first"));
  }

  /** Sixty ids outrun the range of fifty that Hibernate reserves. */
  @RepeatedTest(3)
  void eachTestCountsOnFromTheSameState() {
    assertThat(books.count()).isEqualTo(1);
    assertThat(
            books.saveAllAndFlush(
                IntStream.range(0, 60).mapToObj(i -> new Book("book " + i)).toList()))
        .extracting(book -> book.id)
        .startsWith(2L)
        .endsWith(61L);
  }

  @Nested
  class WithinTheClass {
    @RepeatedTest(2)
    void aNestedTestHasItsCopyToo() {
      assertThat(books.count()).isEqualTo(1);
      books.deleteAll();
    }
  }
}
