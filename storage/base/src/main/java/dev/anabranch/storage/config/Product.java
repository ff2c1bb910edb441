package dev.anabranch.storage.config;

/** The product's name and version. A test checks that the version matches the POM's. */
public final class Product {
  public static final String NAME = "Anabranch";
  public static final int MAJOR = 0;
  public static final int MINOR = 1;
  public static final String VERSION = MAJOR + "." + MINOR + ".0";

  private Product() {}
}
