package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.IpAddress;
import dev.anabranch.storage.type.Subtype;
import java.util.function.Function;

/** Functions on {@code INET} and {@code CIDR}. */
public final class NetworkFunctions {
  private static final String SAMPLE = "INET '10.1.2.3/16'";

  private NetworkFunctions() {}

  public static Family family() {
    Family family = new Family("Network addresses");
    part(family, "host", "The address without its length.", "varchar", "10.1.2.3", IpAddress::host);
    part(family, "masklen", "How many bits name the network.", "int", "16", IpAddress::length);
    part(family, "family", "4 or 6.", "int", "4", IpAddress::family);
    part(family, "network", "Its network.", "cidr", "10.1.0.0/16", ip -> ip.network().withLength());
    part(
        family,
        "broadcast",
        "The last address of its network.",
        "inet",
        "10.1.255.255/16",
        ip -> ip.broadcast().asInet());
    part(
        family,
        "netmask",
        "The mask of its network.",
        "inet",
        "255.255.0.0",
        ip -> ip.netmask().asInet());
    part(
        family,
        "hostmask",
        "The mask of its host.",
        "inet",
        "0.0.255.255",
        ip -> ip.hostmask().asInet());
    family
        .scalar("set_masklen", "With another length. A `CIDR` loses the bits past it.")
        .shows("set_masklen(" + SAMPLE + ", 8)", "10.1.2.3/8")
        .row(
            "inet, int -> inet",
            row -> {
              IpAddress masked = address(row, 0).masked(row.integer(1));
              return row.type(0).form() == Subtype.Form.CIDR
                  ? masked.network().withLength()
                  : masked.asInet();
            })
        .returning(types -> types.get(0));
    family
        .scalar("<<=", "Whether the address is within the network, or is it.")
        .shows(SAMPLE + " <<= '10.1.0.0/16'", "true")
        .row("inet, inet -> boolean", row -> holds(row, 1, 0));
    family
        .scalar(">>=", "Whether the network holds the address, or is it.")
        .shows(SAMPLE + " >>= '10.2.0.1'", "false")
        .row("inet, inet -> boolean", row -> holds(row, 0, 1));
    return family;
  }

  private static void part(
      Family family,
      String name,
      String doc,
      String type,
      String result,
      Function<IpAddress, Object> part) {
    family
        .scalar(name, doc)
        .shows(name + "(" + SAMPLE + ")", result)
        .row("inet -> " + type, row -> part.apply(address(row, 0)));
  }

  private static IpAddress address(Row row, int index) {
    return IpAddress.parse(row.string(index));
  }

  static boolean holds(Row row, int outer, int inner) {
    return address(row, outer).covers(address(row, inner));
  }

  static boolean holdsStrictly(Row row, int outer, int inner) {
    IpAddress network = address(row, outer);
    IpAddress other = address(row, inner);
    return network.length() < other.length() && network.covers(other);
  }
}
