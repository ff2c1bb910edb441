package dev.anabranch.ingest.file;

import dev.anabranch.ingest.row.BatchScan;
import dev.anabranch.storage.arrow.ipc.IpcFile;
import dev.anabranch.storage.scan.loose.TypedFile;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import java.util.List;

/** An Arrow IPC file or stream that is being loaded. */
record LoadedArrowFile(IpcFile file) implements TypedFile {
  @Override
  public List<Field> fields() {
    return file.fields();
  }

  @Override
  public long rowsBefore(int morsel) {
    return file.rowsBefore(morsel);
  }

  @Override
  public Scan scan(ScanRequest request) {
    IpcFile.Pass pass = file.open(request);
    return new Scan() {
      @Override
      public int morselCount() {
        return file.morselCount();
      }

      @Override
      public Scan.Reader newReader() {
        return new BatchScan(request, pass::read);
      }

      @Override
      public void close() {
        pass.close();
      }
    };
  }
}
