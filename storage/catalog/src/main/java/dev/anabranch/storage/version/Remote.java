package dev.anabranch.storage.version;

import java.util.List;

/**
 * Another warehouse, as this one knows it. Credentials are no part of that.
 *
 * @param branches those that a clone was limited to; empty for all
 * @param shallow whether the clone left out the data of older commits
 */
public record Remote(String name, String location, List<String> branches, boolean shallow) {
  /** What a clone calls its source. */
  public static final String ORIGIN = "origin";

  public Remote(String name, String location) {
    this(name, location, List.of(), false);
  }

  /** The name here of one of its branches. */
  public String refOf(String branch) {
    return name + "/" + branch;
  }

  public boolean tracks(String branch) {
    return branches.isEmpty() || branches.contains(branch);
  }

  public boolean owns(Ref ref) {
    return ref.type() == Ref.Type.REMOTE && ref.name().startsWith(refOf(""));
  }
}
