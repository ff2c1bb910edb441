package dev.anabranch.engine.function.scalar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Functions that hash bytes, or turn them into text and back. */
public final class EncodingFunctions {
  private static final String SAMPLE_URL = "'https://example.org:81/a?q=1#top'";

  private EncodingFunctions() {}

  public static Family family() {
    Family family = new Family("Bytes, hashes and URLs");
    Function<Row, @Nullable Object> md5 = row -> encode(hash(row, "MD5"), "hex");
    family
        .scalar("md5", "The MD5 hash, in hexadecimal.")
        .shows("left(md5('abc'), 4)", "9001")
        .neverFails()
        .row("varchar -> varchar", md5)
        .row("varbinary -> varchar", md5);
    digest(family, "sha1", "SHA-1", "a999");
    digest(family, "sha256", "SHA-256", "ba78");
    digest(family, "sha512", "SHA-512", "ddaf");
    family
        .scalar("crc32", "The CRC-32 checksum.")
        .shows("crc32('abc')", "891568578")
        .neverFails()
        .row("varchar -> bigint", EncodingFunctions::checksum)
        .row("varbinary -> bigint", EncodingFunctions::checksum);
    family
        .scalar("to_utf8", "The text's bytes.")
        .shows("to_hex(to_utf8('é'))", "c3a9")
        .neverFails()
        .row("varchar -> varbinary", row -> row.bytes(0));
    family
        .scalar("from_utf8", "Decodes UTF-8 bytes.")
        .shows("from_utf8(X'C3A9')", "é")
        .row("varbinary -> varchar", EncodingFunctions::text);
    family
        .scalar("convert_to", "The text's bytes in `'UTF8'`.")
        .shows("to_hex(convert_to('é', 'UTF8'))", "c3a9")
        .row("varchar, varchar -> varbinary", row -> inUtf8(row).bytes(0));
    family
        .scalar("convert_from", "Decodes bytes in `'UTF8'`.")
        .shows("convert_from(X'C3A9', 'UTF8')", "é")
        .row("varbinary, varchar -> varchar", row -> text(inUtf8(row)));
    family
        .scalar("to_hex", "In hexadecimal.")
        .shows("to_hex(255)", "ff")
        .neverFails()
        .row("int -> varchar", row -> Integer.toHexString((int) row.integer(0)))
        .row("bigint -> varchar", row -> Long.toHexString(row.integer(0)))
        .row("varbinary -> varchar", row -> encode(row.bytes(0), "hex"));
    family
        .scalar("from_hex", "The bytes of hexadecimal text.")
        .shows("from_utf8(from_hex('41'))", "A")
        .row("varchar -> varbinary", row -> decode(row.string(0), "hex"));
    family
        .scalar("to_base64", "In Base64.")
        .shows("to_base64(X'41')", "QQ==")
        .neverFails()
        .row("varbinary -> varchar", row -> encode(row.bytes(0), "base64"));
    family
        .scalar("from_base64", "The bytes of Base64 text.")
        .shows("from_utf8(from_base64('QQ=='))", "A")
        .row("varchar -> varbinary", row -> decode(row.string(0), "base64"));
    family
        .scalar("encode", "Bytes as `'hex'` or `'base64'`.")
        .shows("encode(X'41', 'hex')", "41")
        .row("varbinary, varchar -> varchar", row -> encode(row.bytes(0), row.string(1)));
    family
        .scalar("decode", "The bytes of `'hex'` or `'base64'` text.")
        .shows("from_utf8(decode('41', 'hex'))", "A")
        .row("varchar, varchar -> varbinary", row -> decode(row.string(0), row.string(1)));
    family
        .scalar("url_encode", "Escaped for a URL's query.")
        .shows("url_encode('a b&c')", "a+b%26c")
        .neverFails()
        .row("varchar -> varchar", row -> URLEncoder.encode(row.string(0), UTF_8));
    family
        .scalar("url_decode", "The reverse of `url_encode`.")
        .shows("url_decode('a+b%26c')", "a b&c")
        .row(
            "varchar -> varchar",
            row -> parsed(row.string(0), "URL", text -> URLDecoder.decode(text, UTF_8)));
    family
        .scalar("uuid,gen_random_uuid,uuidv4,uuid_generate_v4", "A random UUID.")
        .shows("uuid() = uuid()", "false")
        .differsEachCall()
        .neverFails()
        .row("-> uuid", row -> UUID.randomUUID());
    family
        .scalar("uuidv7", "A random UUID that sorts by the millisecond in which it was made.")
        .shows("uuidv7() = uuidv7()", "false")
        .differsEachCall()
        .neverFails()
        .row(
            "-> uuid",
            row -> {
              UUID random = UUID.randomUUID();
              return new UUID(
                  (System.currentTimeMillis() << 16)
                      | 0x7000
                      | (random.getMostSignificantBits() & 0xfff),
                  random.getLeastSignificantBits());
            });
    declareUrlParts(family);
    return family;
  }

  private static void declareUrlParts(Family family) {
    urlPart(family, "protocol", "varchar", "https", URI::getScheme);
    urlPart(family, "host", "varchar", "example.org", URI::getHost);
    urlPart(family, "port", "int", "81", url -> url.getPort() < 0 ? null : url.getPort());
    urlPart(family, "path", "varchar", "/a", URI::getPath);
    urlPart(family, "query", "varchar", "q=1", URI::getQuery);
    urlPart(family, "fragment", "varchar", "top", URI::getFragment);
    family
        .scalar("url_extract_parameter", "The first value of that name in a URL's query, or null.")
        .shows("url_extract_parameter(" + SAMPLE_URL + ", 'q')", "1")
        .row("varchar, varchar -> varchar", EncodingFunctions::urlParameter);
  }

  private static void urlPart(
      Family family,
      String part,
      String type,
      String result,
      Function<URI, @Nullable Object> read) {
    String name = "url_extract_" + part;
    family
        .scalar(name, "A URL's " + part + ", or null.")
        .shows(name + "(" + SAMPLE_URL + ")", result)
        .neverFails()
        .row("varchar -> " + type, row -> url(row).map(read).orElse(null));
  }

  private static Optional<URI> url(Row row) {
    try {
      return Optional.of(new URI(row.string(0)));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  private static @Nullable String urlParameter(Row row) {
    String start = row.string(1) + "=";
    return Stream.of(url(row).map(URI::getRawQuery).orElse("").split("&", -1))
        .filter(pair -> pair.startsWith(start))
        .findFirst()
        .map(pair -> URLDecoder.decode(pair.substring(start.length()), UTF_8))
        .orElse(null);
  }

  private static long checksum(Row row) {
    CRC32 crc = new CRC32();
    crc.update(row.bytes(0));
    return crc.getValue();
  }

  private static void digest(Family family, String name, String algorithm, String startOfAbc) {
    family
        .scalar(name, "The " + algorithm + " hash.")
        .shows("left(to_hex(" + name + "('abc')), 4)", startOfAbc)
        .neverFails()
        .row("varchar -> varbinary", row -> hash(row, algorithm))
        .row("varbinary -> varbinary", row -> hash(row, algorithm));
  }

  private static byte[] hash(Row row, String algorithm) {
    return row.prepared(algorithm, MessageDigest.class, EncodingFunctions::digester)
        .digest(row.bytes(0));
  }

  private static MessageDigest digester(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw SqlState.NOT_SUPPORTED.error(e, "This JVM has no %s.", algorithm);
    }
  }

  private static Row inUtf8(Row row) {
    if (!row.string(1).matches("(?i)utf-?8")) {
      throw SqlState.NOT_SUPPORTED.error(
          "The encoding '%s' is not supported. Use 'UTF8'.", Failures.shorten(row.string(1)));
    }
    return row;
  }

  private static String text(Row row) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(row.bytes(0))).toString();
    } catch (CharacterCodingException e) {
      throw SqlState.INVALID_ENCODING.error(e, "The bytes are not UTF-8.");
    }
  }

  private static String encode(byte[] bytes, String format) {
    return isHex(format)
        ? HexFormat.of().formatHex(bytes)
        : Base64.getEncoder().encodeToString(bytes);
  }

  private static byte[] decode(String text, String format) {
    return parsed(
        text.replaceAll("\\s", ""),
        format,
        isHex(format) ? HexFormat.of()::parseHex : Base64.getDecoder()::decode);
  }

  private static boolean isHex(String format) {
    if (!Names.same(format, "hex") && !Names.same(format, "base64")) {
      throw SqlState.INVALID_ARGUMENT.error(
          "'%s' is not an encoding. Use 'hex' or 'base64'.", Failures.shorten(format));
    }
    return Names.same(format, "hex");
  }

  private static <T> T parsed(String text, String format, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          e, "'%s' is not %s text.", Failures.shorten(text), format);
    }
  }
}
