{#
  materialized='materialized_view': a run refreshes the view. It defines the view anew only if the model or its
  configuration has changed, or under --full-refresh. To use it, copy this file into your project's macros.
#}
{% materialization materialized_view, adapter='spark' %}
  {%- set view = this.incorporate(type='table') -%}
  {%- set existing = load_cached_relation(this) -%}
  {%- set properties = config.get('tblproperties') or {} -%}
  {%- set clauses -%}
    {{ partition_cols(label='partitioned by') }}
    {{ location_clause() }}
    {{ comment_clause() }}
  {%- endset -%}
  {%- set checksum = local_md5(clauses ~ properties ~ sql) -%}

  {{ run_hooks(pre_hooks) }}

  {%- set stored = [] -%}
  {%- if existing is not none -%}
    {%- for row in run_query('show tblproperties ' ~ existing) if row[0] == 'dbt_checksum' -%}
      {%- do stored.append(row[1]) -%}
    {%- endfor -%}
    {#- The model has been a table or an ordinary view until now. -#}
    {%- if not stored -%}
      {%- do adapter.drop_relation(existing) -%}
    {%- endif -%}
  {%- endif -%}

  {%- call statement('main') -%}
    {%- if checksum in stored and not should_full_refresh() -%}
      refresh materialized view {{ view }}
    {%- else -%}
      create or replace materialized view {{ view }} using hudi
      {{ clauses }}
      tblproperties (
        {%- for key, value in properties.items() %}'{{ key }}' = '{{ value }}', {% endfor -%}
        'dbt_checksum' = '{{ checksum }}')
      as {{ sql }}
    {%- endif -%}
  {%- endcall -%}

  {% do apply_grants(view, config.get('grants'), should_revoke(existing, full_refresh_mode=false)) %}
  {% do persist_docs(view, model) %}
  {{ run_hooks(post_hooks) }}
  {{ return({'relations': [view]}) }}
{% endmaterialization %}
