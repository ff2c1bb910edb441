package dev.anabranch.storage.resource;

import java.security.AccessController;
import java.security.PrivilegedAction;
import javax.security.auth.Subject;
import javax.security.auth.SubjectDomainCombiner;
import org.jspecify.annotations.Nullable;

/**
 * Who the calling thread acts as under JAAS, as in Hadoop's {@code doAs}. A client that is set up
 * on that thread takes the caller's credentials, whatever the connection's properties say.
 */
@SuppressWarnings("removal") // Java 17 has no other way to the subject.
public final class Caller {
  /** From here on, a subject is no longer kept in a thread's access control context. */
  private static final boolean SCOPED_SUBJECTS = Runtime.version().feature() >= 23;

  private final @Nullable Subject subject;

  private Caller(@Nullable Subject subject) {
    this.subject = subject;
  }

  public static Caller current() {
    if (!SCOPED_SUBJECTS) {
      // Subject.getSubject does the same, but first loads the JDK's messages and locales.
      return new Caller(
          AccessController.getContext().getDomainCombiner()
                  instanceof SubjectDomainCombiner combiner
              ? combiner.getSubject()
              : null);
    }
    try {
      return new Caller((Subject) Subject.class.getMethod("current").invoke(null));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Subject.current is missing", e);
    }
  }

  /** The task as this caller, and not as whoever happened to start the thread that runs it. */
  Runnable owning(Runnable task) {
    PrivilegedAction<Boolean> action =
        () -> {
          task.run();
          return true;
        };
    return () -> Subject.doAs(subject, action);
  }

  /** By identity, as in Hadoop: a subject's own equality reads its keys, and changes with them. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof Caller caller && caller.subject == subject;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(subject);
  }
}
