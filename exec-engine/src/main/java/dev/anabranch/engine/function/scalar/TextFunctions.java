package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.operator.Concatenation;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Functions on text. Positions count characters from 1. */
public final class TextFunctions {
  private static final int LONGEST_EDIT_DISTANCE_TEXT = 10_000;

  private TextFunctions() {}

  public static Family family() {
    Family family = new Family("Text");
    declareMeasures(family);
    declareParts(family);
    declareChanges(family);
    declareJoins(family);
    return family;
  }

  private static void declareMeasures(Family family) {
    family
        .scalar(
            "length,char_length,character_length,len", "The number of characters, bytes or bits.")
        .shows("length('까치')", "2")
        .neverFails()
        .batch("varchar -> int", TextKernels::length)
        .batch("varbinary -> int", TextKernels::sliceLength)
        .batch("varbit -> int", TextKernels::sliceLength);
    family
        .scalar("octet_length", "The number of bytes.")
        .shows("octet_length('까치')", "6")
        .neverFails()
        .batch("varchar -> int", TextKernels::sliceLength)
        .batch("varbinary -> int", TextKernels::sliceLength)
        .row("varbit -> int", row -> (row.bytes(0).length + 7) / 8);
    family
        .scalar("bit_length", "The number of bits.")
        .shows("bit_length('ab')", "16")
        .neverFails()
        .row("varchar -> bigint", row -> 8L * row.bytes(0).length)
        .batch("varbit -> int", TextKernels::sliceLength);
    family
        .scalar("position", "Where the first text starts in the second, or 0.")
        .shows("POSITION('c' IN 'abc')", "3")
        .neverFails()
        .row("varchar, varchar -> int", row -> position(row.string(1), row.string(0)))
        .row(
            "varbit, varbit -> int",
            row -> row.string(1).isEmpty() ? 0 : position(row.string(1), row.string(0)));
    family
        .scalar("strpos,instr", "Where the second text starts in the first, or 0.")
        .shows("strpos('abc', 'x')", "0")
        .neverFails()
        .row("varchar, varchar -> int", row -> position(row.string(0), row.string(1)));
    family
        .scalar("starts_with", "Whether the text starts with the prefix.")
        .shows("starts_with('abc', 'ab')", "true")
        .neverFails()
        .row("varchar, varchar -> boolean", row -> row.string(0).startsWith(row.string(1)));
    family
        .scalar("ends_with", "Whether the text ends with the suffix.")
        .shows("ends_with('abc', 'ab')", "false")
        .neverFails()
        .row("varchar, varchar -> boolean", row -> row.string(0).endsWith(row.string(1)));
    family
        .scalar("ascii,codepoint", "The code of the first character, or 0.")
        .shows("ascii('é')", "233")
        .neverFails()
        .row("varchar -> int", row -> row.string(0).codePoints().findFirst().orElse(0));
    family
        .scalar(
            "levenshtein,levenshtein_distance",
            "The edit distance between two texts of up to 10,000 characters.")
        .shows("levenshtein('kitten', 'sitting')", "3")
        .row("varchar, varchar -> int", TextFunctions::editDistance);
  }

  private static void declareParts(Family family) {
    family
        .scalar(
            "substring,substr", "The substring from a position, with an optional maximum length.")
        .shows("substring('heron', 2, 3)", "ero")
        .batch("varchar, bigint, bigint? -> varchar", TextKernels::substring)
        .batch("varbinary, bigint, bigint? -> varbinary", TextKernels::substring)
        .batch("varbit, bigint, bigint? -> varbit", TextKernels::substring)
        .row("varchar, varchar -> varchar", RegexFunctions::firstGroupOrMatch);
    family
        .scalar("left", "The first n characters. A negative n removes that many from the end.")
        .shows("left('heron', -1)", "hero")
        .neverFails()
        .row(
            "varchar, bigint -> varchar",
            row -> row.string(0).substring(0, offset(row.string(0), row.integer(1))));
    family
        .scalar("right", "The last n characters. A negative n removes that many from the start.")
        .shows("right('heron', 2)", "on")
        .neverFails()
        .row(
            "varchar, bigint -> varchar",
            row ->
                row.integer(1) == 0
                    ? ""
                    : row.string(0)
                        .substring(
                            offset(row.string(0), -Math.max(row.integer(1), -Long.MAX_VALUE))));
    family
        .scalar("btrim,trim", "Without spaces, or the given characters, at both ends.")
        .shows("btrim('xxaxx', 'x')", "a")
        .neverFails()
        .row("varchar, varchar? -> varchar", row -> trim(row, true, true));
    family
        .scalar("ltrim", "Without spaces, or the given characters, at the start.")
        .shows("ltrim('007', '0')", "7")
        .neverFails()
        .row("varchar, varchar? -> varchar", row -> trim(row, true, false));
    family
        .scalar("rtrim", "Without spaces, or the given characters, at the end.")
        .shows("rtrim('1.50', '0')", "1.5")
        .neverFails()
        .row("varchar, varchar? -> varchar", row -> trim(row, false, true));
    family
        .scalar("split_part", "The nth part between delimiters; -1 is the last.")
        .shows("split_part('a,b,c', ',', 2)", "b")
        .row("varchar, varchar, bigint -> varchar", DelimitedText::splitPart);
    family
        .scalar("split,string_split", "Splits at a delimiter, optionally into at most n parts.")
        .shows("cardinality(split('a,b,', ','))", "3")
        .row("varchar, varchar, int? -> array<varchar>", DelimitedText::limitedSplit);
    family
        .scalar(
            "string_to_array",
            "Splits at a delimiter, or into characters if it is null. Parts equal to the third argument become null.")
        .shows("string_to_array('a,-', ',', '-')", "[a, NULL]")
        .seesNulls()
        .row("varchar, varchar, varchar? -> array<varchar>", DelimitedText::toArray);
  }

  private static void declareChanges(Family family) {
    family
        .scalar("upper,ucase", "In upper case.")
        .shows("upper('élan')", "ÉLAN")
        .neverFails()
        .batch("varchar -> varchar", TextKernels.changeCase(true));
    family
        .scalar("lower,lcase", "In lower case.")
        .shows("lower('ÉLAN')", "élan")
        .neverFails()
        .batch("varchar -> varchar", TextKernels.changeCase(false));
    family
        .scalar("initcap", "Each word's first letter in upper case, the rest in lower.")
        .shows("initcap('grey HERON')", "Grey Heron")
        .neverFails()
        .row("varchar -> varchar", row -> capitalize(row.string(0)));
    family
        .scalar("replace", "Replaces or removes every occurrence.")
        .shows("replace('a-b-c', '-', '+')", "a+b+c")
        .row("varchar, varchar, varchar? -> varchar", TextFunctions::replace);
    family
        .scalar(
            "translate",
            "Replaces each character of the second text with the one at the same position in the third.")
        .shows("translate('12345', '143', 'ax')", "a2x5")
        .neverFails()
        .row("varchar, varchar, varchar -> varchar", TextFunctions::translate);
    family
        .scalar("overlay", "Replaces a substring of the first text with the second.")
        .shows("OVERLAY('abcdef' PLACING 'X' FROM 2 FOR 3)", "aXef")
        .row("varchar, varchar, bigint, bigint? -> varchar", TextFunctions::overlay)
        .row("varbit, varbit, bigint, bigint? -> varbit", TextFunctions::overlay);
    family
        .scalar("lpad", "Pads on the left, or truncates, to a length.")
        .shows("lpad('7', 3, '0')", "007")
        .row("varchar, bigint, varchar? -> varchar", row -> pad(row, true));
    family
        .scalar("rpad", "Pads on the right, or truncates, to a length.")
        .shows("rpad('a', 4, 'xy')", "axyx")
        .row("varchar, bigint, varchar? -> varchar", row -> pad(row, false));
    family
        .scalar("repeat", "The text n times.")
        .shows("repeat('ab', 2)", "abab")
        .row(
            "varchar, bigint -> varchar",
            row ->
                row.string(0).isEmpty()
                    ? ""
                    : row.string(0)
                        .repeat(
                            Failures.checkLength((double) row.integer(1) * row.string(0).length())
                                / row.string(0).length()));
    family
        .scalar("reverse", "In reverse order.")
        .shows("reverse('abc')", "cba")
        .neverFails()
        .row("varchar -> varchar", row -> new StringBuilder(row.string(0)).reverse().toString())
        .row("array<T> -> array<T>", ArrayFunctions::reverse);
    family
        .scalar("chr", "The character with that code.")
        .shows("chr(65)", "A")
        .row("int -> varchar", TextFunctions::character);
    family
        .scalar("normalize", "In Unicode's composed form, NFC.")
        .shows("length(normalize('e' || chr(769)))", "1")
        .neverFails()
        .row("varchar -> varchar", row -> Normalizer.normalize(row.string(0), Normalizer.Form.NFC));
  }

  private static void declareJoins(Family family) {
    family
        .scalar("concat", "Concatenates values as text, skipping nulls; or concatenates arrays.")
        .shows("concat('a', NULL, 1)", "a1")
        .seesNulls()
        .batch("varchar... -> varchar", Concatenation::bytes)
        .row("array<T>, array<T>... -> array<T>", ArrayFunctions::concat)
        .batch("any... -> varchar", Concatenation::bytes)
        .converting(Concatenation::asText);
    family
        .scalar(
            "concat_ws", "Concatenates values, with the first as the separator, skipping nulls.")
        .shows("concat_ws('-', 1, NULL, 2)", "1-2")
        .seesNulls()
        .row(
            "varchar, any... -> varchar",
            row ->
                row.isNull(0)
                    ? null
                    : DelimitedText.join(
                        IntStream.range(1, row.count()).mapToObj(row::text).toList(),
                        row.string(0)));
    family
        .scalar(
            "format",
            "Fills `%s` with a value's text, `%I` with a quoted name and `%L` with a literal.")
        .shows("format('%s has %L', 'Ana', 2)", "Ana has '2'")
        .seesNulls()
        .row("varchar, any?... -> varchar", row -> row.isNull(0) ? null : TextTemplate.format(row));
    family
        .scalar("quote_ident", "As a quoted name.")
        .shows("quote_ident('a b')", "\"a b\"")
        .neverFails()
        .row("varchar -> varchar", row -> Names.quote(row.string(0)));
    family
        .scalar("quote_literal", "As a string literal.")
        .shows("quote_literal('it''s')", "'it''s'")
        .neverFails()
        .row("varchar -> varchar", row -> TextTemplate.literal(row.string(0)));
    family
        .scalar("quote_nullable", "As a string literal, or the word `NULL`.")
        .shows("quote_nullable(5)", "'5'")
        .seesNulls()
        .neverFails()
        .row("any -> varchar", row -> TextTemplate.literal(row.text(0)));
  }

  private static int characters(String text) {
    return text.codePointCount(0, text.length());
  }

  private static int position(String text, String part) {
    int index = text.indexOf(part);
    return index < 0 ? 0 : text.codePointCount(0, index) + 1;
  }

  /** The index after so many characters, counted from the end if negative. */
  private static int offset(String text, long count) {
    int length = characters(text);
    return text.offsetByCodePoints(
        0, (int) (count < 0 ? Math.max(0, length + count) : Math.min(length, count)));
  }

  private static int editDistance(Row row) {
    if (Math.max(row.string(0).length(), row.string(1).length()) > LONGEST_EDIT_DISTANCE_TEXT) {
      throw SqlState.LIMIT_EXCEEDED.error("levenshtein takes texts of up to 10,000 characters.");
    }
    Cancellation.current().check();
    Map<Integer, Character> alphabet = new HashMap<>();
    return LevenshteinDistance.getDefaultInstance()
        .apply(oneCharEach(row.string(0), alphabet), oneCharEach(row.string(1), alphabet));
  }

  /** The library counts UTF-16 units, of which an emoji has two. */
  private static CharSequence oneCharEach(String text, Map<Integer, Character> alphabet) {
    StringBuilder coded = new StringBuilder();
    text.codePoints()
        .forEach(
            point ->
                coded.append(alphabet.computeIfAbsent(point, unused -> (char) alphabet.size())));
    return coded;
  }

  private static String trim(Row row, boolean start, boolean end) {
    String text = row.string(0);
    String unwanted = row.string(1, " ");
    int from = 0;
    int to = text.length();
    while (start && from < to && unwanted.indexOf(text.codePointAt(from)) >= 0) {
      from = text.offsetByCodePoints(from, 1);
    }
    while (end && from < to && unwanted.indexOf(text.codePointBefore(to)) >= 0) {
      to = text.offsetByCodePoints(to, -1);
    }
    return text.substring(from, to);
  }

  private static String capitalize(String text) {
    StringBuilder result = new StringBuilder();
    boolean inWord = false;
    for (int point : text.codePoints().toArray()) {
      result.appendCodePoint(inWord ? Character.toLowerCase(point) : Character.toUpperCase(point));
      inWord = Character.isLetterOrDigit(point);
    }
    return result.toString();
  }

  private static String replace(Row row) {
    return DelimitedText.join(DelimitedText.split(row.string(0), row.string(1)), row.string(2, ""));
  }

  private static String translate(Row row) {
    List<Integer> from = row.string(1).codePoints().boxed().toList();
    int[] to = row.string(2).codePoints().toArray();
    StringBuilder result = new StringBuilder();
    for (int point : row.string(0).codePoints().toArray()) {
      int index = from.indexOf(point);
      if (index < to.length) {
        result.appendCodePoint(index < 0 ? point : to[index]);
      }
    }
    return result.toString();
  }

  private static String overlay(Row row) {
    String text = row.string(0);
    long start = row.integer(2);
    if (start < 1) {
      throw SqlState.SUBSTRING_ERROR.error("OVERLAY counts from 1, not from %d.", start);
    }
    long resume = Math.addExact(start - 1, row.integer(3, characters(row.string(1))));
    return text.substring(0, offset(text, start - 1))
        + row.string(1)
        + text.substring(offset(text, Math.max(0, resume)));
  }

  private static String pad(Row row, boolean atStart) {
    int length = Failures.checkLength((double) row.integer(1));
    String text = row.string(0);
    String fill = row.string(2, " ");
    int missing = length - characters(text);
    if (missing <= 0 || fill.isEmpty()) {
      return text.substring(0, offset(text, length));
    }
    String repeated = fill.repeat(missing / characters(fill) + 1);
    String padding = repeated.substring(0, offset(repeated, missing));
    return atStart ? padding + text : text + padding;
  }

  private static String character(Row row) {
    int code = (int) row.integer(0);
    if (!Character.isValidCodePoint(code) || Character.getType(code) == Character.SURROGATE) {
      throw SqlState.INVALID_ARGUMENT.error("%d is not the code of a character.", code);
    }
    return Character.toString(code);
  }
}
