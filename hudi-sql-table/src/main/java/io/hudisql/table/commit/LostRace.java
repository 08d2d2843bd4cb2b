package io.hudisql.table.commit;

/** Another commit made this attempt's snapshot stale. The statement can run again. */
public final class LostRace extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public LostRace(String reason) {
    super(reason);
  }

  public static void throwIf(boolean conflict, String reason) {
    if (conflict) {
      throw new LostRace(reason);
    }
  }
}
