package dev.anabranch.storage.parquet.decode;

/** Bytes that break the Parquet format. Whoever knows the file's name reports it to the user. */
public final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MalformedException(String problem) {
    super(problem);
  }

  public static void check(boolean sound, String problem) {
    if (!sound) {
      throw new MalformedException(problem);
    }
  }
}
