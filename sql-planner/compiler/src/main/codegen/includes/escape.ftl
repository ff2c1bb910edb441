<#-- JDBC's escape for a row limit: {limit n} and {limit n offset m}. -->

<@edit name="limit escape" times=2 from=r"e = OrderByLimitOpt\(e\)">e = OrderByLimitOrEscape(e)</@edit>

SqlNode OrderByLimitOrEscape(SqlNode query) :
{
    final SqlNode ordered;
    final SqlNode count;
    SqlNodeList order = SqlNodeList.EMPTY;
    SqlNode offset = null;
    final SqlOrderBy limited;
    final List<Locking> locks = new ArrayList<Locking>();
}
{
    ordered = OrderByLimitOpt(query)
    {
        if (ordered != query) {
            // After a limit of the query's own, the brace is a syntax error.
            if (!(ordered instanceof SqlOrderBy) || ordered instanceof LockingQuery
                || ((SqlOrderBy) ordered).fetch != null || ((SqlOrderBy) ordered).offset != null) {
                return ordered;
            }
            order = ((SqlOrderBy) ordered).orderList;
        }
    }
    [
        LOOKAHEAD(2) <LBRACE> <LIMIT> count = RowLimit() [ offset = Offset() ] <RBRACE>
        { limited = new SqlOrderBy(getPos(), query, order, offset, count); }
        ( AddLocking(locks) )*
        { return locks.isEmpty() ? limited : new LockingQuery(limited, locks); }
    ]
    { return ordered; }
}
