package dev.anabranch.engine.function.scalar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Functions that hash bytes, or turn them into text and back. */
public final class EncodingFunctions {
  private EncodingFunctions() {}

  public static Family family() {
    Family family = new Family("Bytes and hashes");
    digest(family, "md5", "MD5", "9001");
    digest(family, "sha1", "SHA-1", "a999");
    digest(family, "sha256", "SHA-256", "ba78");
    digest(family, "sha512", "SHA-512", "ddaf");
    family
        .scalar("to_utf8", "The text's bytes.")
        .shows("to_hex(to_utf8('é'))", "c3a9")
        .neverFails()
        .row("varchar -> varbinary", row -> row.bytes(0));
    family
        .scalar("from_utf8", "The text that the bytes spell.")
        .shows("from_utf8(X'C3A9')", "é")
        .row("varbinary -> varchar", EncodingFunctions::text);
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
        .scalar("uuid,gen_random_uuid", "A random UUID, another each time.")
        .shows("uuid() = uuid()", "false")
        .differsEachCall()
        .neverFails()
        .row("-> uuid", row -> UUID.randomUUID());
    return family;
  }

  private static void digest(Family family, String name, String algorithm, String startOfAbc) {
    Function<Row, @Nullable Object> hash =
        row ->
            encode(
                row.prepared(algorithm, MessageDigest.class, EncodingFunctions::digester)
                    .digest(row.bytes(0)),
                "hex");
    family
        .scalar(name, "The " + algorithm + " hash, in hexadecimal.")
        .shows("left(" + name + "('abc'), 4)", startOfAbc)
        .neverFails()
        .row("varchar -> varchar", hash)
        .row("varbinary -> varchar", hash);
  }

  private static MessageDigest digester(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw SqlState.NOT_SUPPORTED.error(e, "This JVM has no %s.", algorithm);
    }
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
