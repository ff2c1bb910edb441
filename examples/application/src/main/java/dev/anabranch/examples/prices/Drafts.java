package dev.anabranch.examples.prices;

import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** A draft is a branch, which may stay open for days. */
@Service
public class Drafts {
  private final JdbcClient sql;
  private final EntityManager entities;

  public Drafts(JdbcClient sql, EntityManager entities) {
    this.sql = sql;
    this.entities = entities;
  }

  public void beginIfNew(String draft) {
    sql.sql("CREATE BRANCH IF NOT EXISTS ?").param(draft).update();
  }

  /**
   * Runs work on the draft. The transaction is a new one, so that it holds no entity of another
   * branch.
   */
  @Transactional(propagation = Propagation.REQUIRES_NEW)
  public <T> T on(String draft, Supplier<T> work) {
    entities.runWithConnection((Connection connection) -> connection.setCatalog("lake@" + draft));
    return work.get();
  }

  /**
   * Publishes all of a draft or none of it. It fails in state VC001 if main has since changed the
   * same value, and in VC002 if a check fails.
   */
  public void publish(String draft) {
    sql.sql("MERGE BRANCH ? INTO main").param(draft).update();
    sql.sql("DROP BRANCH ?").param(draft).update();
  }
}
