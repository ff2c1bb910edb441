package dev.anabranch.database.lock;

import dev.anabranch.compiler.syntax.LockMode;
import dev.anabranch.compiler.syntax.Locking;

/** A lock that a statement needs. */
public record LockRequest(Lockable target, LockMode mode, Locking.Wait waiting) {
  public LockRequest(Lockable target, LockMode mode) {
    this(target, mode, Locking.Wait.WAIT);
  }
}
