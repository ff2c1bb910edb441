<#-- JDBC's escape for a row limit: {limit n} and {limit n offset m}. -->

<@edit name="limit escape" times=2 from=r"e = OrderByLimitOpt\(e\)">e = OrderByLimitOrEscape(e)</@edit>

SqlNode OrderByLimitOrEscape(SqlNode query) :
{
    final SqlNode ordered;
    final SqlNode count;
    SqlNodeList order = SqlNodeList.EMPTY;
    SqlNode offset = null;
}
{
    ordered = OrderByLimitOpt(query)
    {
        if (ordered != query) {
            // After a limit of the query's own, the brace is a syntax error.
            if (!(ordered instanceof SqlOrderBy) || ((SqlOrderBy) ordered).fetch != null || ((SqlOrderBy) ordered).offset != null) {
                return ordered;
            }
            order = ((SqlOrderBy) ordered).orderList;
        }
    }
    [
        LOOKAHEAD(2) <LBRACE> <LIMIT> count = RowLimit() [ offset = Offset() ] <RBRACE>
        {
            SqlNode limited = new SqlOrderBy(getPos(), query, order, offset, count);
            return getToken(1).kind == FOR ? OrderByLimitOpt(limited) : limited;
        }
    ]
    { return ordered; }
}
