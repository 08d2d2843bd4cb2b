package io.hudisql.bench;

import java.util.Locale;
import java.util.Map;

/**
 * Draws a panel of bars for each table type. Each statement has its own scale: its slowest engine.
 */
final class Chart {
  private static final int PANEL_WIDTH = 460;
  private static final int LABEL_WIDTH = 130;
  private static final int LONGEST_BAR = 270;
  private static final int BAR_HEIGHT = 11;
  private static final int TOP = 56;

  private final StringBuilder shapes = new StringBuilder();

  private Chart() {}

  static String svg(Map<String, Results> byTableType) {
    Chart chart = new Chart();
    int left = 0;
    int bottom = 0;
    for (Map.Entry<String, Results> panel : byTableType.entrySet()) {
      bottom =
          Math.max(
              bottom,
              chart.panel(
                  left,
                  panel.getKey().equals("cow") ? "Copy-on-write" : "Merge-on-read",
                  panel.getValue()));
      left += PANEL_WIDTH;
    }
    return String.format(
        Locale.ROOT,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='10'>%n<rect width='100%%' height='100%%' fill='white'/>%n%s</svg>%n",
        left,
        bottom,
        chart.shapes);
  }

  private int panel(int left, String title, Results results) {
    text(left + 10, 18, 14, title + ", seconds (shorter is better)");
    int x = left + 10;
    for (Engine engine : results.engines()) {
      bar(x, 28, 10, engine);
      text(x + 14, 37, 11, engine.title);
      x += 80;
    }
    int y = TOP;
    for (String name : results.statements()) {
      double slowest =
          results.engines().stream()
              .mapToDouble(engine -> results.median(name, engine))
              .max()
              .orElse(1);
      text(left + 10, y + results.engines().size() * BAR_HEIGHT / 2 + 3, 12, name);
      for (Engine engine : results.engines()) {
        int length =
            (int) Math.max(1, Math.round(LONGEST_BAR * results.median(name, engine) / slowest));
        bar(left + LABEL_WIDTH, y, length, engine);
        text(
            left + LABEL_WIDTH + length + 4,
            y + 9,
            10,
            String.format(Locale.ROOT, "%.2f", results.median(name, engine)));
        y += BAR_HEIGHT;
      }
      y += 8;
    }
    return y;
  }

  private static String colour(Engine engine) {
    switch (engine) {
      case OURS:
        return "#d55e00";
      case HUDI:
        return "#0072b2";
      case TUNED:
        return "#009e73";
      case DELTA:
        return "#56b4e9";
      default:
        return "#999999";
    }
  }

  private void bar(int x, int y, int length, Engine engine) {
    shapes.append(
        String.format(
            Locale.ROOT,
            "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>%n",
            x,
            y,
            length,
            BAR_HEIGHT - 1,
            colour(engine)));
  }

  private void text(int x, int y, int size, String text) {
    shapes.append(
        String.format(
            Locale.ROOT,
            "<text x='%d' y='%d' font-size='%d'>%s</text>%n",
            x,
            y,
            size,
            text.replace("&", "&amp;").replace("<", "&lt;")));
  }
}
