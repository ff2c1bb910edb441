package dev.anabranch.storage.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.memory.MemoryBudget.Need;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private final MemoryBudget connection = new MemoryBudget(100);

  @Test
  void statementsShareTheConnectionsLimit() {
    connection.child().reservation("a sort").resize(70);
    MemoryBudget.Reservation join = connection.child().reservation("a join");

    assertThat(join.tryResize(31, Need.ESSENTIAL)).isFalse();
    assertThatThrownBy(() -> join.resize(31)).hasMessageContainingAll("a join", "memory_limit");
    assertThat(join.tryResize(30, Need.ESSENTIAL)).isTrue();
    assertThat(connection.used()).isEqualTo(100);
  }

  @Test
  void whatCanGiveWayLeavesRoomForWhatCannot() {
    connection.child().reservation("a sort").resize(40);
    MemoryBudget.Reservation join = connection.child().reservation("a join");
    assertThat(join.tryResize(11, Need.OPTIONAL)).isFalse();
    assertThat(join.tryResize(10, Need.OPTIONAL)).isTrue();
    assertThat(join.tryResize(36)).isFalse();
    assertThat(join.tryResize(35)).isTrue();
    assertThat(join.tryResize(30, Need.OPTIONAL)).as("shrinking").isTrue();
  }

  @Test
  void connectionsShareTheHeapWhateverTheirLimits() {
    try (MemoryBudget second = MemoryBudget.ofHeap(Long.MAX_VALUE)) {
      assertThat(second.limit()).isLessThan(Runtime.getRuntime().maxMemory());
      MemoryBudget.Reservation join = second.reservation("a join");
      try (MemoryBudget first = MemoryBudget.ofHeap(Long.MAX_VALUE)) {
        first.reservation("a sort").resize(first.limit());
        assertThatThrownBy(() -> join.resize(1)).hasMessageContainingAll("a join", "-Xmx");
      }
      assertThat(join.tryResize(1)).isTrue();
    }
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
