package dev.anabranch.storage.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private final MemoryBudget connection = new MemoryBudget(100);

  @Test
  void statementsShareTheConnectionsLimit() {
    connection.child().reservation("a sort").resize(70);
    MemoryBudget.Reservation join = connection.child().reservation("a join");

    assertThat(join.tryResize(31)).isFalse();
    assertThatThrownBy(() -> join.resize(31)).hasMessageContainingAll("a join", "memory_limit");
    assertThat(join.tryResize(30)).isTrue();
    assertThat(connection.used()).isEqualTo(100);
  }

  @Test
  void closingAStatementReturnsWhatItLeftReservedOnce() {
    connection.reservation("another").resize(10);
    MemoryBudget statement = connection.child();
    MemoryBudget.Reservation late = statement.reservation("a sort");
    late.resize(70);

    statement.close();
    late.close();

    assertThat(connection.used()).isEqualTo(10);
    assertThat(connection.peak()).isEqualTo(80);
  }
}
