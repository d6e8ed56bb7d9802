//go:build !unix

package main

import (
	"context"
	"errors"
	"os"
)

func residentBytes(context.Context, int) (float64, error) { return 0, errors.ErrUnsupported }

func peakBytes(*os.ProcessState) (float64, error) { return 0, errors.ErrUnsupported }
