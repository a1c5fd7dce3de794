package store

import (
	"context"
	"database/sql"
)

// A conn is one connection and its prepared statements, opened on first use.
// Its calls take no context: they are short, and the driver would start a
// goroutine for each to watch it.
type conn struct {
	db    *sql.DB
	conn  *sql.Conn
	stmts map[string]*sql.Stmt
}

func (c *conn) prepare(query string) (stmt *sql.Stmt, err error) {
	if stmt := c.stmts[query]; stmt != nil {
		return stmt, nil
	}
	if c.conn == nil {
		if c.conn, err = c.db.Conn(context.Background()); err != nil {
			return nil, err
		}
		c.stmts = map[string]*sql.Stmt{}
	}
	if stmt, err = c.conn.PrepareContext(context.Background(), query); err == nil {
		c.stmts[query] = stmt
	}
	return stmt, err
}

// exec returns the number of rows changed.
func (c *conn) exec(query string, args ...any) (int64, error) {
	stmt, err := c.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := stmt.Exec(args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// each calls scan for every row of a query.
func (c *conn) each(scan func(*sql.Rows) error, query string, args ...any) error {
	stmt, err := c.prepare(query)
	if err != nil {
		return err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// number returns the one value of a query, or zero if it has no row.
func (c *conn) number(query string, args ...any) (n int64, _ error) {
	err := c.each(func(rows *sql.Rows) error { return rows.Scan(&n) }, query, args...)
	return n, err
}

func (c *conn) transact(begin string, f func() error) error {
	_, err := c.exec(begin)
	if err == nil {
		err = f()
	}
	if err == nil {
		_, err = c.exec("COMMIT")
	}
	if err != nil {
		// This fails if SQLite has rolled back by itself, as it may on a full disk.
		_, _ = c.exec("ROLLBACK")
	}
	return err
}

func (c *conn) close() {
	for _, stmt := range c.stmts {
		stmt.Close()
	}
	if c.conn != nil {
		c.conn.Close()
	}
}
