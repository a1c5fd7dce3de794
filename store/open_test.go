package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weft/weft/store"
)

func TestStoreBelongsToOneWorkspaceAndFormat(t *testing.T) {
	engines(t, func(t *testing.T, env map[string]string) {
		s := open(t, env, 0)
		equal(t, "first bot", store.Bind(s.ctx, s, "T1"), nil)
		equal(t, "same workspace", store.Bind(s.ctx, s, "T1"), nil)
		wantError(t, store.Bind(s.ctx, s, "T2"), "workspace T1, not T2")
		s.apply(store.Put("store/format", 2, 0))
		_, err := store.Open(s.ctx, store.Settings{RedisURL: env["REDIS_URL"], DataDir: env["DATA_DIR"]})
		wantError(t, err, "upgrade weft")
	})
}

func TestSettingsErrorsNameTheSettingAndNoPassword(t *testing.T) {
	t.Parallel()
	for _, url := range []string{
		"localhost:6379", "http://:hunter2@localhost", "redis://:hunter2@localhost/x", "redis://:hunter2%@localhost",
		"redis://:1/hunter2@localhost", "redis://:1?hunter2@localhost", "redis://:1#hunter2@localhost",
		"redis://:x@y/hunter2@localhost", "redis://:hunter2@localhost?master_name=m&bogus=1",
	} {
		err := store.Settings{RedisURL: url}.Validate()
		wantError(t, err, "REDIS_URL")
		if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
	wantError(t, store.Settings{Lease: time.Second}.Validate(), "CLAIM_LEASE")
	equal(t, "a pasted URL", store.Settings{RedisURL: " REDIS://:p%40ss@localhost:6379/2\r\n"}.Validate(), nil)
}

func TestSQLiteFilesArePrivate(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my data?#100%", "weft")
	var replicas sync.WaitGroup
	for range 4 { // all at once, on a database that does not exist yet
		replicas.Go(func() {
			s := must(store.Open(t.Context(), store.Settings{DataDir: dir}))
			t.Cleanup(func() { s.Close() })
		})
	}
	replicas.Wait()
	for _, name := range []string{".", "weft.db", "weft.db-wal", "weft.db-shm"} {
		equal(t, "others' access to "+name, must(os.Stat(filepath.Join(dir, name))).Mode().Perm()&0o077, 0)
	}
}
