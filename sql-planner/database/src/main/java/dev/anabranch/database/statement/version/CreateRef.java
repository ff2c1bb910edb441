package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** {@code CREATE BRANCH} and {@code CREATE TAG}. */
public record CreateRef(Versioning.CreateRef syntax) implements Command<VersionContext> {
  private static final long LONGEST_LIFETIME_DAYS = 36_500;

  @Override
  public Result run(VersionContext context) {
    context.beginRefCommand("CREATE " + syntax.kind());
    String name = context.arguments().text(syntax.name());
    Revision start = context.names().revision(null, syntax.start());
    Instant expires = syntax.lifetime() == null ? null : expiry(syntax.lifetime());
    Ref ref = new Ref(name, RefChecks.typeOf(syntax.kind()), start.commit().hash(), false, expires);
    VersionStore versions = context.versions();
    while (!versions.createRef(ref)) {
      Optional<Ref> existing = versions.findRef(name);
      if (existing.isPresent()) {
        return taken(existing.get(), ref);
      }
    }
    if (ref.type() == Ref.Type.TAG) {
      context.flusher().flushIfRead(start.commit());
    }
    return Command.done(
        "%s %s has been created at %s"
            .formatted(StringUtils.capitalize(ref.type().noun()), name, start));
  }

  private static Instant expiry(Duration lifetime) {
    if (lifetime.toDays() > LONGEST_LIFETIME_DAYS) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A branch expires in at most %d days.", LONGEST_LIFETIME_DAYS);
    }
    return Instant.now().plus(lifetime).truncatedTo(ChronoUnit.MICROS);
  }

  private Result taken(Ref existing, Ref wanted) {
    if (syntax.ifNotExists() && existing.type() == wanted.type()) {
      return Command.nothingToDo(
          "The %s %s already exists".formatted(existing.type().noun(), existing.name()));
    }
    throw SqlState.DUPLICATE_OBJECT.error(
        "There is already a %s named '%s'. Choose another name, or move it with ALTER %s ... ASSIGN.",
        existing.type().noun(), existing.name(), existing.type());
  }
}
