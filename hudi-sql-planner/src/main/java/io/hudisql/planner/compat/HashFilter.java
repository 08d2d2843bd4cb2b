package io.hudisql.planner.compat;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.FalseLiteral$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/** A condition that passes some hashes, and about one in a hundred of the others. */
public final class HashFilter extends FieldedExpression {
  private static final long serialVersionUID = 1L;

  private final Expression hash;
  private final Bits bits;

  /**
   * @param hash a BIGINT that is never NULL
   */
  public HashFilter(Expression hash, Bits bits) {
    this.hash = hash;
    this.bits = bits;
  }

  /** A bloom filter that tests one word for a hash, of which only the low half counts. */
  public static final class Bits implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int HASHES_PER_WORD = 4;

    private final long[] words;

    public Bits(List<int[]> hashes) {
      words = new long[hashes.stream().mapToInt(part -> part.length).sum() / HASHES_PER_WORD + 1];
      for (int[] part : hashes) {
        for (int hash : part) {
          words[wordOf(hash)] |= bitsOf(hash);
        }
      }
    }

    public boolean pass(long hash) {
      return (bitsOf((int) hash) & ~words[wordOf((int) hash)]) == 0;
    }

    private int wordOf(int hash) {
      return (int) ((Integer.toUnsignedLong(hash) * words.length) >>> Integer.SIZE);
    }

    private static long bitsOf(int hash) {
      long mixed = hash * 0x9E3779B97F4A7C15L;
      return (1L << (mixed >>> 58)) | (1L << (mixed >>> 52)) | (1L << (mixed >>> 46));
    }

    @Override
    public String toString() {
      return words.length + " words";
    }
  }

  @Override
  public Object eval(InternalRow input) {
    return bits.pass((Long) hash.eval(input));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    ExprCode given = hash.genCode(context);
    String java =
        String.format(
            "%s%nboolean %s = %s.pass(%s);",
            given.code(),
            code.value(),
            context.addReferenceObj("hashes", bits, Bits.class.getName()),
            given.value());
    return new ExprCode(
        new CodeBlock(Scala.seqOf(java), Scala.emptySeq()), FalseLiteral$.MODULE$, code.value());
  }

  @Override
  public Seq<Expression> children() {
    return Scala.seqOf(hash);
  }

  @Override
  protected Expression withChildren(List<Expression> children) {
    return new HashFilter(children.get(0), bits);
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public DataType dataType() {
    return DataTypes.BooleanType;
  }

  @Override
  List<Object> fields() {
    return Arrays.asList(hash, bits);
  }
}
