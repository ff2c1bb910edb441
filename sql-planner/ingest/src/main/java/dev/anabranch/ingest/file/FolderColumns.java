package dev.anabranch.ingest.file;

import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.ingest.row.TextValues;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hive-style partition columns, which come from folder names such as {@code day=2025-03-01}. */
public record FolderColumns(String location, FileFormat format, Map<String, Folder> byFoldedKey) {
  private static final Pattern FOLDER = Pattern.compile("(?<=/)([^/=]+)=([^/]*)(?=/)");
  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  /** One folder's name, decoded. */
  public record Folder(String key, String value) {}

  public static FolderColumns of(String location, FileFormat format) {
    Map<String, Folder> folders = new LinkedHashMap<>();
    Matcher folder = FOLDER.matcher(format.folderColumns() ? location : "");
    while (folder.find()) {
      String key = decoded(folder.group(1));
      folders.put(Names.fold(key), new Folder(key, decoded(folder.group(2))));
    }
    return new FolderColumns(location, format, folders);
  }

  /**
   * Decodes only valid percent escapes. Hive does not encode a space as a plus sign, and a
   * hand-made name may contain a bare percent sign.
   */
  private static String decoded(String name) {
    return ESCAPES
        .matcher(name)
        .replaceAll(
            escapes -> {
              String text = URLDecoder.decode(escapes.group(), StandardCharsets.UTF_8);
              return Matcher.quoteReplacement(text.contains("\ufffd") ? escapes.group() : text);
            });
  }

  /** The folder for a value. Whatever the value is, this is one visible name with no separator. */
  public static String folderName(String key, @Nullable String value) {
    return encoded(key) + "=" + (value == null ? HIVE_NULL : encoded(value));
  }

  /** A leading point or underscore would hide a folder, and Windows drops a final point. */
  private static String encoded(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replaceAll("^\\.|\\.$", "%2E")
        .replaceFirst("^_", "%5F");
  }

  public List<String> keys() {
    return byFoldedKey.values().stream().map(Folder::key).toList();
  }

  /**
   * The key's value, or null if it is missing or stands for null. In a text column, {@code NULL} is
   * an ordinary word.
   */
  public @Nullable String text(String key, boolean asText) {
    Folder folder = byFoldedKey.get(Names.fold(key));
    String text = folder == null ? "" : folder.value();
    return text.isEmpty() || text.equals(HIVE_NULL) || (!asText && text.equalsIgnoreCase("null"))
        ? null
        : text;
  }

  /** Null if no folder has the key. */
  public @Nullable Object value(String key, LoadColumn column, ZoneId zone) {
    String text = text(key, column.type().kind() == TypeKind.VARCHAR);
    if (text == null || !column.isRead()) {
      return null;
    }
    try {
      return new TextValues(format.withoutTemplates(), zone, false).parse(text, column.type());
    } catch (AnabranchException notPlain) {
      try {
        return new TextValues(format, zone, false).parse(text, column.type());
      } catch (AnabranchException e) {
        throw e.state()
            .error(e, "%s, the folder for %s: %s", location, key, String.valueOf(e.getMessage()));
      }
    }
  }
}
