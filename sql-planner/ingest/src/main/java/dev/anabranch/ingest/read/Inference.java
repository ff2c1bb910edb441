package dev.anabranch.ingest.read;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.text.FileText;
import dev.anabranch.storage.type.Field;
import java.util.List;

/**
 * Infers the columns of text files from a sample. Each gets a type that holds every sampled value
 * unchanged.
 */
interface Inference {
  int SAMPLED_FILES = 10;
  int SAMPLED_RECORDS = 20_000;

  void sample(ExternalFile file, FileText text, int records);

  List<Field> columns();

  default List<Field> columnsOf(
      List<ExternalFile> files, FileFormat format, Cancellation cancellation) {
    List<ExternalFile> sampled =
        files.stream().filter(file -> file.size() > 0).limit(SAMPLED_FILES).toList();
    for (ExternalFile file : sampled) {
      try (FileText text = new FileText(file, format, cancellation)) {
        sample(file, text, SAMPLED_RECORDS / sampled.size());
      }
    }
    return columns();
  }
}
