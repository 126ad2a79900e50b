package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/textfile"
)

// Trust records that the user has read the file as it is now. Any change to it
// needs trusting again.
func Trust(path string) error {
	data, err := textfile.Read(path)
	if err != nil {
		return fmt.Errorf("read the config: %w", err)
	}
	record, err := trustRecord(path)
	if err != nil {
		return err
	}
	_, err = textfile.Replace(record, []byte(domain.Digest(string(data))))
	return err
}

// Distrust undoes Trust.
func Distrust(path string) error {
	record, err := trustRecord(path)
	if err != nil {
		return err
	}
	return os.RemoveAll(record)
}

func trusted(path string, data []byte) bool {
	record, err := trustRecord(path)
	if err != nil {
		return false
	}
	digest, err := os.ReadFile(record)
	return err == nil && string(digest) == domain.Digest(string(data))
}

// trustRecord lies outside the workspace, where a cloned repository cannot put it.
func trustRecord(path string) (string, error) {
	home, err := UserDir()
	if err != nil {
		return "", err
	}
	path, err = filepath.Abs(path)
	return filepath.Join(home, "trusted", domain.Digest(path)), err
}

// dropUntrusted puts each field that needs trust back to its default.
func (c *Config) dropUntrusted() {
	var walk func(prefix string, got, standard reflect.Value)
	walk = func(prefix string, got, standard reflect.Value) {
		for i := range got.NumField() {
			field := got.Type().Field(i)
			key := prefix + field.Tag.Get("toml")
			switch {
			case needsTrust(field.Tag.Get("trust"), got.Field(i), standard.Field(i)):
				got.Field(i).Set(standard.Field(i))
				c.Ignored = append(c.Ignored, key)
			case field.Type.Kind() == reflect.Struct:
				walk(key+".", got.Field(i), standard.Field(i))
			}
		}
	}
	walk("", reflect.ValueOf(c).Elem(), reflect.ValueOf(Default(c.Dir)))
}

// needsTrust reads a field's tag. Any file may lower a cap, but only a trusted one may raise it.
func needsTrust(tag string, got, standard reflect.Value) bool {
	if tag == "to raise" {
		return (got.CanInt() && got.Int() > standard.Int()) || (got.CanFloat() && got.Float() > standard.Float())
	}
	return tag == "required" && !reflect.DeepEqual(got.Interface(), standard.Interface())
}
