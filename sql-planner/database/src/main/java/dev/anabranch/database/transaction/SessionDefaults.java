package dev.anabranch.database.transaction;

import dev.anabranch.database.setting.SessionSettings;
import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A connection's current ref and schema, which unqualified names resolve against, and whether it is
 * read-only.
 */
public final class SessionDefaults {
  private final String catalogName;
  private final String home;
  private final boolean alwaysReadOnly;
  private final List<String> otherCatalogs;
  private final SessionSettings changed;
  private @Nullable String fixedSchema;
  private String ref;

  private boolean readOnly;

  /** {@code home} is the ref that the connection begins on. */
  public SessionDefaults(SessionSettings changed, String home, List<String> otherCatalogs) {
    Settings settings = changed.effective();
    this.changed = changed;
    this.otherCatalogs = otherCatalogs;
    this.catalogName = settings.text(Property.CATALOG);
    this.home = home;
    this.alwaysReadOnly = settings.flag(Property.READ_ONLY);
    this.ref = home;
  }

  /** The catalog's own name, with no ref. */
  public String catalogName() {
    return catalogName;
  }

  public String home() {
    return home;
  }

  /** The current ref: a branch's or a tag's name, or a full commit hash. */
  public String ref() {
    return ref;
  }

  public void moveTo(String ref) {
    this.ref = ref;
  }

  /** A copy that is on another ref, and in another schema. */
  public SessionDefaults at(String otherRef, String schema) {
    SessionDefaults copy = new SessionDefaults(changed, home, otherCatalogs);
    copy.ref = otherRef;
    copy.fixedSchema = schema;
    copy.readOnly = readOnly;
    return copy;
  }

  /** The first of the {@link #searchPath}. */
  public String schema() {
    return searchPath().get(0);
  }

  public List<String> searchPath() {
    return fixedSchema == null ? changed.searchPath() : List.of(fixedSchema);
  }

  public void setSchema(String schema) {
    changed.setNow(SessionSettings.SEARCH_PATH, schema);
  }

  public boolean readOnly() {
    return alwaysReadOnly || readOnly;
  }

  public void setReadOnly(boolean readOnly) {
    this.readOnly = readOnly;
  }

  /**
   * The catalog name under which a ref is reported: {@code lake@ref}, or plain {@code lake} if it
   * is both the current and the initial ref.
   */
  public String catalogOf(String other) {
    return other.equals(ref) && ref.equals(home) ? catalogName : catalogName + "@" + other;
  }

  /** The name under which the current ref is reported. */
  public String catalog() {
    return catalogOf(ref);
  }

  public String catalogOf(Revision revision) {
    return revision.isVersioned() ? catalogOf(revision.name()) : revision.catalog().name();
  }

  public boolean isCatalog(String name) {
    return Names.same(name, catalogName)
        || refIn(name).isPresent()
        || otherCatalogs.contains(Names.fold(name));
  }

  /** The {@code dev} of {@code lake@dev}. */
  public Optional<String> refIn(String catalog) {
    String prefix = catalogName + "@";
    return catalog.regionMatches(true, 0, prefix, 0, prefix.length())
        ? Optional.of(catalog.substring(prefix.length()))
        : Optional.empty();
  }

  /** Fails unless the name is the warehouse's catalog, with or without {@code @ref}. */
  public void requireCatalog(String name) {
    String plain = Names.fold(name);
    if (otherCatalogs.contains(plain)) {
      throw Version.absentFrom(plain);
    }
    if (!isCatalog(name) && (plain.equals("hive") || plain.equals("rest"))) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "There is no catalog named '%s'. Connect with %s.uri to attach one.", name, plain);
    }
    if (!isCatalog(name)) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "There is no catalog named '%s'. This one is '%s', and \"%s@name\" is its state at a ref. Connect with catalog=%s to call it that.",
          name, catalogName, catalogName, name.split("@", -1)[0]);
    }
  }

  public void requireWritable() {
    if (readOnly()) {
      throw SqlState.READ_ONLY.error(
          alwaysReadOnly
              ? "The connection is read-only. Open one without read_only=true to write."
              : "The connection is read-only. Call setReadOnly(false) to write.");
    }
    if (changed.readOnly()) {
      throw SqlState.READ_ONLY.error(
          "The transaction is READ ONLY. Begin one that is READ WRITE to write.");
    }
  }
}
