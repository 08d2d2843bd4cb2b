package io.hudisql.table.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.table.storage.Requests.Reply;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestsTest {
  private static final int PATIENCE_SECONDS = 30;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRequestMayNeedThePoolWhoseOnlyThreadWaitsForIt(boolean cancels) throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1);
    try {
      assertThat(pool.submit(() -> waitForRequestThatNeeds(pool, cancels)).get()).isTrue();
    } finally {
      pool.shutdownNow();
    }
  }

  private static boolean waitForRequestThatNeeds(ForkJoinPool pool, boolean cancels)
      throws IOException {
    CompletableFuture<Boolean> served = new CompletableFuture<>();
    Semaphore started = new Semaphore(0);
    Reply<Boolean> reply =
        Requests.send(
            () -> {
              pool.execute(() -> served.complete(true));
              started.release();
              return served.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
            });
    // Spinning, since a wait that the pool knows of would give it a second thread.
    while (!started.tryAcquire()) {
      Thread.onSpinWait();
    }
    if (cancels) {
      reply.cancel();
    }
    return reply.get();
  }
}
