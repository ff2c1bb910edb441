package dev.anabranch.storage.object;

/**
 * Which store a location names, and who would use it. Only callers with equal identities may share
 * a client, or anything that was read through it.
 *
 * @param root the location in one spelling
 * @param credentials compared, and never shown
 */
public record StoreIdentity(String root, Object credentials) {
  @Override
  public String toString() {
    return root;
  }
}
