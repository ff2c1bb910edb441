package dev.anabranch.engine.function.cast;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A value of {@code INET} or {@code CIDR}. Java's own parser is not used, since it looks up names.
 *
 * @param width 32 or 128
 * @param length how many of the bits name the network
 */
public record IpAddress(BigInteger address, int width, int length) {
  private static final int V4 = 32;
  private static final int V6 = 128;
  private static final int GROUPS = 8;
  private static final int LONGEST_TEXT = 60;
  private static final Pattern FORM = Pattern.compile("([\\p{XDigit}.:]+)(?:/(\\d{1,3}))?");
  private static final Pattern OCTETS = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){0,3}");
  private static final Pattern GROUP = Pattern.compile("\\p{XDigit}{1,4}");

  public static IpAddress parse(String text) {
    return parse(text, false);
  }

  static IpAddress parseNetwork(String text) {
    IpAddress parsed = parse(text, true);
    if (!parsed.equals(parsed.network())) {
      throw SqlState.INVALID_CAST.error(
          "'%s' is not a CIDR: it has bits set past its mask. Its network is %s.",
          text, parsed.network().withLength());
    }
    return parsed;
  }

  private static IpAddress parse(String text, boolean network) {
    Matcher parts = FORM.matcher(text.length() > LONGEST_TEXT ? "" : text);
    if (!parts.matches()) {
      throw invalid(text);
    }
    int length = parts.group(2) == null ? -1 : Integer.parseInt(parts.group(2));
    boolean v6 = text.contains(":");
    if (length > (v6 ? V6 : V4)) {
      throw invalid(text);
    } else if (v6) {
      return new IpAddress(groups(parts.group(1), text), V6, length < 0 ? V6 : length);
    }
    long address = octets(parts.group(1), text);
    int given = parts.group(1).split("\\.", -1).length;
    if (length < 0) {
      length = network ? classLength(address >> 24, given) : V4;
    }
    if (!network && length / Byte.SIZE > given) {
      throw invalid(text);
    }
    return new IpAddress(BigInteger.valueOf(address), V4, length);
  }

  /** A network with no length has that of its class, or of the octets that are given. */
  private static int classLength(long first, int octets) {
    int ofClass = first >= 240 ? V4 : first >= 224 ? 8 : first >= 192 ? 24 : first >= 128 ? 16 : 8;
    return first == 224 && octets == 1 ? 4 : Math.max(ofClass, octets * Byte.SIZE);
  }

  /** Those left out at the end are zero. */
  private static long octets(String dotted, String whole) {
    if (!OCTETS.matcher(dotted).matches()) {
      throw invalid(whole);
    }
    String[] octets = dotted.split("\\.", -1);
    long address = 0;
    for (int i = 0; i < 4; i++) {
      int octet = i < octets.length ? Integer.parseInt(octets[i]) : 0;
      if (octet > 255) {
        throw invalid(whole);
      }
      address = address << Byte.SIZE | octet;
    }
    return address;
  }

  private static BigInteger groups(String given, String whole) {
    String text = given;
    int last = given.lastIndexOf(':') + 1;
    if (given.substring(last).split("\\.", -1).length == 4) {
      long v4 = octets(given.substring(last), whole);
      text =
          given.substring(0, last)
              + Long.toHexString(v4 >> 16)
              + ":"
              + Long.toHexString(v4 & 0xFFFF);
    }
    String[] halves = text.split("::", 2);
    List<String> groups = new ArrayList<>(split(halves[0]));
    if (halves.length == 2) {
      List<String> rest = split(halves[1]);
      groups.addAll(Collections.nCopies(Math.max(1, GROUPS - groups.size() - rest.size()), "0"));
      groups.addAll(rest);
    }
    if (groups.size() != GROUPS || !groups.stream().allMatch(GROUP.asMatchPredicate())) {
      throw invalid(whole);
    }
    BigInteger address = BigInteger.ZERO;
    for (String group : groups) {
      address = address.shiftLeft(16).or(new BigInteger(group, 16));
    }
    return address;
  }

  private static List<String> split(String groups) {
    return groups.isEmpty() ? List.of() : List.of(groups.split(":", -1));
  }

  private static AnabranchException invalid(String text) {
    return SqlState.INVALID_CAST.error(
        "'%s' is not an IP address. Write it like '192.0.2.1', '10.0.0.0/8' or '2001:db8::1'.",
        Failures.shorten(text));
  }

  public String asInet() {
    return length == width ? host() : withLength();
  }

  public String withLength() {
    return host() + "/" + length;
  }

  /** In IPv6, the first longest run of two or more zero groups is left out. */
  public String host() {
    if (width == V4) {
      return dotted();
    } else if (address.shiftRight(V4).equals(BigInteger.valueOf(0xFFFF))) {
      return "::ffff:" + dotted();
    } else if (address.bitLength() > 16 && address.bitLength() <= V4) {
      return "::" + dotted();
    }
    List<String> groups =
        IntStream.range(0, GROUPS)
            .mapToObj(
                i -> Integer.toHexString(address.shiftRight(V6 - 16 * (i + 1)).intValue() & 0xFFFF))
            .toList();
    for (int run = GROUPS; run > 1; run--) {
      int at = Collections.indexOfSubList(groups, Collections.nCopies(run, "0"));
      if (at >= 0) {
        return String.join(":", groups.subList(0, at))
            + "::"
            + String.join(":", groups.subList(at + run, GROUPS));
      }
    }
    return String.join(":", groups);
  }

  private String dotted() {
    int last = address.intValue();
    return (last >>> 24) + "." + (last >> 16 & 255) + "." + (last >> 8 & 255) + "." + (last & 255);
  }

  public int family() {
    return width == V4 ? 4 : 6;
  }

  private BigInteger hostBits() {
    return BigInteger.ONE.shiftLeft(width - length).subtract(BigInteger.ONE);
  }

  public IpAddress network() {
    return new IpAddress(address.andNot(hostBits()), width, length);
  }

  public IpAddress broadcast() {
    return new IpAddress(address.or(hostBits()), width, length);
  }

  public IpAddress hostmask() {
    return new IpAddress(hostBits(), width, width);
  }

  public IpAddress netmask() {
    return new IpAddress(
        hostBits().xor(BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE)), width, width);
  }

  /** -1 stands for all the bits. */
  public IpAddress masked(long bits) {
    if (bits < -1 || bits > width) {
      throw SqlState.INVALID_ARGUMENT.error("A mask has 0 to %d bits, not %d.", width, bits);
    }
    return new IpAddress(address, width, bits < 0 ? width : (int) bits);
  }

  /** Whether its network is the other's, or holds that. */
  public boolean covers(IpAddress other) {
    return width == other.width
        && length <= other.length
        && other.masked(length).network().equals(network());
  }

  public IpAddress plus(BigInteger count) {
    BigInteger sum = address.add(count);
    if (sum.signum() < 0 || sum.bitLength() > width) {
      throw Failures.overflow("the result", DataType.INET);
    }
    return new IpAddress(sum, width, length);
  }

  public long minus(IpAddress other) {
    if (width != other.width) {
      throw SqlState.INVALID_ARGUMENT.error("An IPv4 and an IPv6 address have no difference.");
    }
    return address.subtract(other.address).longValueExact();
  }

  /** By family, then network, then its length, then host. */
  public byte[] sortKey() {
    return BigInteger.valueOf(family())
        .shiftLeft(width)
        .or(network().address)
        .shiftLeft(Byte.SIZE)
        .or(BigInteger.valueOf(length))
        .shiftLeft(width)
        .or(address)
        .toByteArray();
  }
}
