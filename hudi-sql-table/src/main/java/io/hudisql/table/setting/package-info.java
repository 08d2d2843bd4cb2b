/** Every setting's name and meaning, and what becomes of any other name that a user gives. */
@NullMarked
package io.hudisql.table.setting;

import org.jspecify.annotations.NullMarked;
