package io.hudisql.core.storage;

import io.hudisql.table.library.Libraries;
import io.hudisql.table.library.Swap;
import io.hudisql.table.storage.HadoopFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collections;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * On an object store: an upload on the condition that the object is as it was. No content may come
 * twice, since the object's tag would too.
 */
final class UploadSwap implements Swap {
  // Hadoop has these from 3.4.2 on.
  private static final String IF_ABSENT = "fs.option.create.conditional.overwrite";
  private static final String IF_TAGGED = IF_ABSENT + ".etag";

  private static final Pattern REFUSES_CONDITION = Pattern.compile("Status Code: (400|412|501)");

  private final FileSystem files;
  private final Path path;
  private final byte[] content;
  private final Optional<String> tag;

  private UploadSwap(FileSystem files, Path path, byte[] content) throws IOException {
    this.files = files;
    this.path = path;
    this.content = content;
    tag = tagNow();
  }

  static Swap ready(FileSystem files, Path path, byte[] content) throws IOException {
    return DirectUploads.suit(files) || files.hasPathCapability(path, IF_TAGGED)
        ? new UploadSwap(files, path, content)
        : HadoopFiles.unfencedSwap(files, path, content);
  }

  private Optional<String> tagNow() throws IOException {
    try {
      return Libraries.IN_USE.tag(files.getFileStatus(path));
    } catch (FileNotFoundException none) {
      return Optional.empty();
    }
  }

  @Override
  public boolean make() throws IOException {
    try {
      uploadIfUnchanged();
    } catch (IOException failure) {
      if (!tagNow().equals(tag)) {
        return false;
      }
      if (ExceptionUtils.getThrowableList(failure).stream()
          .noneMatch(cause -> REFUSES_CONDITION.matcher(cause.toString()).find())) {
        throw failure;
      }
      // The condition holds, so this is a store that does not know it.
      HadoopFiles.put(files, path, content);
    }
    return true;
  }

  private void uploadIfUnchanged() throws IOException {
    if (DirectUploads.suit(files)) {
      DirectUploads.put(
          files,
          path,
          content,
          tag.map(old -> Collections.singletonMap("If-Match", '"' + old + '"'))
              .orElse(Collections.singletonMap("If-None-Match", "*")));
      return;
    }
    FSDataOutputStreamBuilder<?, ?> upload = files.createFile(path);
    if (tag.isPresent()) {
      upload.must(IF_TAGGED, tag.get());
    } else {
      upload.must(IF_ABSENT, true);
    }
    HadoopFiles.upload(upload.overwrite(true).build(), content);
  }
}
