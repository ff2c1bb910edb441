package dev.anabranch.migrations.support;

/** The names by which a tool recognizes the driver, whose classes this module cannot see. */
public final class DriverNames {
  public static final String PRODUCT = "Anabranch";
  public static final String URL_PREFIX = "jdbc:anabranch:";
  public static final String DRIVER_CLASS = "dev.anabranch.jdbc.AnabranchDriver";

  private DriverNames() {}
}
