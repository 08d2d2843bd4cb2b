package io.hudisql.table.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.security.UserGroupInformation;

/** Sends independent requests together: on an object store, those in a row are what costs time. */
public final class Requests {
  /** Below the 96 connections that S3A keeps by default. */
  private static final int THREADS = 48;

  private static final Executor POOL = pool();

  private Requests() {}

  private static Executor pool() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread = new Thread(task, "hudi-sql-request");
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** Starts a request in the background, as the caller's user and with its class loader. */
  public static <T> Reply<T> send(Request<T> request) throws IOException {
    Reply<T> reply = new Reply<>(request);
    POOL.execute(reply::runIfUnclaimed);
    return reply;
  }

  static <T> Callable<T> asCaller(Request<T> request) throws IOException {
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return () -> {
      ClassLoader own = Thread.currentThread().getContextClassLoader();
      Thread.currentThread().setContextClassLoader(loader);
      try {
        return user.doAs((PrivilegedExceptionAction<T>) request::run);
      } finally {
        Thread.currentThread().setContextClassLoader(own);
      }
    };
  }

  /** The answers in order. If one request fails, the others have ended before this throws. */
  public static <I, T> List<T> map(Collection<I> items, Lookup<I, T> lookup) throws IOException {
    List<Reply<T>> replies = new ArrayList<>();
    try {
      for (I item : items) {
        Request<T> request = () -> lookup.run(item);
        // The caller's own thread takes the first.
        replies.add(replies.isEmpty() ? new Reply<>(request) : send(request));
      }
      List<T> answers = new ArrayList<>();
      for (Reply<T> reply : replies) {
        answers.add(reply.get());
      }
      return answers;
    } finally {
      replies.forEach(Reply::cancel);
    }
  }

  public static <I> void forEach(Collection<I> items, Action<I> action) throws IOException {
    map(
        items,
        item -> {
          action.run(item);
          return true;
        });
  }

  /** An answer that is on its way. */
  public static final class Reply<T> {
    private final AtomicBoolean claimed = new AtomicBoolean();
    private final FutureTask<T> task;

    /**
     * Waiting for this makes a fork-join pool add a thread, which waiting for the task would not.
     * Hudi calls us on the common pool, and S3A needs that pool to close a stream.
     */
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private Reply(Request<T> request) throws IOException {
      task = new FutureTask<>(asCaller(request));
    }

    private void runIfUnclaimed() {
      if (claimed.compareAndSet(false, true)) {
        task.run();
        ended.complete(true);
      }
    }

    /** Runs a request that is still queued itself, so requests may wait for requests. */
    public T get() throws IOException {
      runIfUnclaimed();
      try {
        ended.get();
        return task.get();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("The statement was cancelled while waiting for storage");
      } catch (ExecutionException e) {
        Throwable cause = e.getCause();
        if (cause instanceof IOException) {
          throw (IOException) cause;
        } else if (cause instanceof RuntimeException) {
          throw (RuntimeException) cause;
        } else if (cause instanceof Error) {
          throw (Error) cause;
        }
        throw new UndeclaredThrowableException(cause);
      }
    }

    /** Drops the request if it has not started, and otherwise waits for its end. Never fails. */
    public void cancel() {
      if (claimed.compareAndSet(false, true)) {
        task.cancel(false);
        ended.complete(true);
      }
      ended.join();
    }

    public boolean wasDropped() {
      return task.isCancelled();
    }
  }

  /** One or more calls to storage. */
  public interface Request<T> {
    T run() throws IOException;
  }

  /** A request about one item. */
  public interface Lookup<I, T> {
    T run(I item) throws IOException;
  }

  /** A request about one item that has no answer. */
  public interface Action<I> {
    void run(I item) throws IOException;
  }
}
